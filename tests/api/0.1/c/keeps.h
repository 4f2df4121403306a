/* Assertions that today's headers keep what a release declared. */

#include <stddef.h>

#define KEEPS_FUNCTION(name) _Static_assert(sizeof &name, #name)
#define KEEPS_VALUE(name, value) _Static_assert(name == (value), #name)
#define KEEPS_SIZE(type) _Static_assert(sizeof(type) == sizeof(struct released_##type), #type)

#define TYPE(type, field) __typeof__(((type *)0)->field)
#define SAME(a, b, field) \
    (offsetof(a, field) == offsetof(b, field) && __builtin_types_compatible_p(TYPE(a, field), TYPE(b, field)))
#define KEEPS_FIELD(type, field) _Static_assert(SAME(type, struct released_##type, field), #type "." #field)
