/* QDLDL leaves its types to its user. These are its defaults for single precision. */

#include <stdint.h>

typedef int32_t QDLDL_int;
typedef float QDLDL_float;
typedef unsigned char QDLDL_bool;

#define QDLDL_INT_MAX INT32_MAX
