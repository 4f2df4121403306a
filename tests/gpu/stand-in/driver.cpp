// A stand-in for the CUDA driver and, built with -DHIP, for the HIP runtime. It is test equipment.
//
// It has two devices, does all work at once on the CPU, and is stricter than the real drivers:
// work that would race with another stream's fails.
// STAND_IN_DEVICES sets another number of devices. On CUDA, STAND_IN_CAPABILITY sets another card
// than 90, and STAND_IN_DRIVER another version than 13000.
#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "fibres.h"
#include "races.h"

#ifdef HIP
#define API(cuda, hip) extern "C" __attribute__((visibility("default"))) int hip
constexpr unsigned WARP = 64;
#else
#define API(cuda, hip) extern "C" __attribute__((visibility("default"))) int cuda
constexpr unsigned WARP = 32;
#endif
#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

enum Status {
  SUCCESS = 0,
  INVALID_VALUE = 1,
  OUT_OF_MEMORY = 2,
  NO_DEVICE = 100,
  INVALID_DEVICE = 101,
  INVALID_IMAGE = 200,
  INVALID_CONTEXT = 201,
  INVALID_HANDLE = 400,
  NOT_FOUND = 500,
  LAUNCH_FAILED = 719,
  RACE = 999,
};

constexpr size_t MEMORY = 1ull << 30;
constexpr unsigned NON_BLOCKING = 1;

// What tests count, and make fail. Each thread has its own, so that tests can run side by side.
enum Call { ALLOCATE, LAUNCH, LOAD, TRANSFER, SYNCHRONIZE, CALLS };
thread_local long calls[CALLS], failing_call[CALLS], live_objects;
thread_local std::vector<int> current;

bool fails(Call call) { return ++calls[call] == failing_call[call]; }

int setting(const char *variable, int usual) {
  const char *value = getenv(variable);
  return value ? atoi(value) : usual;
}
int device_count() { return setting("STAND_IN_DEVICES", 2); }

// CUDA has no device until a context is pushed, and HIP starts on the first.
int current_device() { return current.empty() ? (WARP == 64 ? 0 : -1) : current.back(); }

struct Allocation {
  int device;
  size_t size;
  char *bytes;
  races::History history;
};
struct Object {
  int device;
  std::chrono::steady_clock::time_point time;
  std::string image;
  void *library;
  // Of a stream or an event: the work that comes before it.
  races::Clock clock;
  // Of a stream: its name in clocks, and the thread whose default stream it blocks, if any.
  uint64_t number;
  std::thread::id blocks;
};

std::mutex lock;
// No process has such addresses, so the host faults if it reads through one. None is used twice.
uint64_t next_address = 0x5a00'0000'0000'0000;
std::map<uint64_t, Allocation> allocations;
std::set<Object *> objects;
// The loader would take a new file for an old one of the same name, so libraries stay loaded.
std::map<std::string, void *> libraries;

uint64_t streams_made;

// What this thread has waited for, and its legacy default stream on each device. A real driver has
// one for all threads, but then one test's calls would hide another's races.
thread_local races::Clock host;
thread_local std::map<int, Object> default_streams;
// The stream of the work in hand, and whether that has met a race.
thread_local Object *working;
thread_local bool raced;

// Adds a step to a stream, or to the default one for null, after all that the step must follow.
Object &enqueue(Object *stream) {
  Object &legacy = default_streams[current_device()];
  auto is_blocking = [](Object *other) {
    return other->blocks == std::this_thread::get_id() && other->device == current_device();
  };
  if (!stream) {
    for (Object *other : objects)
      if (is_blocking(other)) legacy.clock.follow(other->clock);
    stream = &legacy;
  } else if (is_blocking(stream)) {
    stream->clock.follow(legacy.clock);
  }
  if (!stream->number) stream->number = ++streams_made;
  stream->clock.follow(host);
  stream->clock.steps[stream->number]++;
  return raced = false, *(working = stream);
}

void *resolve(unsigned long long address, unsigned long long size, bool writes) {
  auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return nullptr;
  auto &[start, allocation] = *--after;
  bool inside = size <= allocation.size && address - start <= allocation.size - size;
  if (!inside || allocation.device != current_device()) return nullptr;
  races::Use use{address, address + size, writes, working->number, working->clock.steps[working->number]};
  raced = raced || !allocation.history.add(use, working->clock);
  return raced ? nullptr : allocation.bytes + (address - start);
}

bool is_live(Object *object) { return objects.count(object) && object->device == current_device(); }

// Takes the lock, and checks the context and the stream, which may be the default one.
#define ENTER(stream)                                 \
  std::lock_guard guard(lock);                        \
  if (current_device() < 0) return INVALID_CONTEXT;   \
  if (stream != nullptr && !is_live(stream)) return INVALID_HANDLE

int create(Object **object) {
  objects.insert(*object = new Object{current_device(), {}, {}, nullptr});
  return live_objects++, SUCCESS;
}

int destroy(Object *object) {
  if (!object) return INVALID_HANDLE;
  objects.erase(object);
  delete object;
  return live_objects--, SUCCESS;
}

int transfer(void *to, const void *from, size_t size) {
  if (raced) return RACE;
  if (!to || !from || fails(TRANSFER)) return INVALID_VALUE;
  return memcpy(to, from, size), SUCCESS;
}

void *load_library(const std::string &image) {
  void *&library = libraries[image];
  if (library) return library;
  int file = memfd_create("kernel", MFD_CLOEXEC);
  if (write(file, image.data(), image.size()) != (ssize_t)image.size()) return nullptr;
  return library = dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW);
}

const char *name_of(int status) {
  return status == OUT_OF_MEMORY   ? "STAND_IN_OUT_OF_MEMORY"
         : status == RACE          ? "STAND_IN_RACE"
         : status == LAUNCH_FAILED ? "STAND_IN_LAUNCH_FAILED"
                                   : "STAND_IN_ERROR";
}

}  // namespace

EXPORT long stand_in_calls(int call) { return calls[call]; }
EXPORT long stand_in_live_objects() { return live_objects; }
// Makes the `nth` such call from now fail, or none for 0.
EXPORT void stand_in_fail(int call, long nth) { failing_call[call] = nth ? calls[call] + nth : 0; }

API(cuInit, hipInit)(unsigned) { return device_count() ? SUCCESS : NO_DEVICE; }
API(cuDeviceGetCount, hipGetDeviceCount)(int *count) { return *count = device_count(), SUCCESS; }
API(cuDeviceGet, hipDeviceGet)(int *device, int ordinal) {
  return *device = ordinal, ordinal < device_count() ? SUCCESS : INVALID_DEVICE;
}
API(cuDeviceGetName, hipDeviceGetName)(char *name, int len, int) {
  return snprintf(name, len, "Stand-in with warps of %u", WARP), SUCCESS;
}
API(cuDeviceTotalMem_v2, hipDeviceTotalMem)(size_t *size, int) { return *size = MEMORY, SUCCESS; }

#ifdef HIP
EXPORT const char *hipGetErrorName(int status) { return name_of(status); }
EXPORT int hipGetDevice(int *device) { return *device = current_device(), SUCCESS; }
EXPORT int hipSetDevice(int device) { return current.assign(1, device), SUCCESS; }
EXPORT int hipGetDevicePropertiesR0600(char *properties, int) {
  memset(properties, 0, 1472);
  return strcpy(properties + 1160, "gfx942:sramecc+:xnack-"), SUCCESS;
}
#else
EXPORT int cuGetErrorName(int status, const char **name) { return *name = name_of(status), SUCCESS; }
EXPORT int cuDeviceGetAttribute(int *value, int attribute, int) {
  int capability = setting("STAND_IN_CAPABILITY", 90);
  *value = attribute == 75 ? capability / 10 : capability % 10;
  return attribute == 75 || attribute == 76 ? SUCCESS : INVALID_VALUE;
}
EXPORT int cuDriverGetVersion(int *version) { return *version = setting("STAND_IN_DRIVER", 13000), SUCCESS; }
EXPORT int cuDevicePrimaryCtxRetain(intptr_t *context, int device) {
  return *context = device + 1, live_objects++, SUCCESS;
}
EXPORT int cuDevicePrimaryCtxRelease_v2(int) { return live_objects--, SUCCESS; }
EXPORT int cuCtxPushCurrent_v2(intptr_t context) { return current.push_back(context - 1), SUCCESS; }
EXPORT int cuCtxPopCurrent_v2(intptr_t *context) {
  if (current.empty()) return INVALID_CONTEXT;
  return *context = current.back() + 1, current.pop_back(), SUCCESS;
}
#endif

API(cuMemAlloc_v2, hipMalloc)(uint64_t *address, size_t size) {
  ENTER(nullptr);
  if (size == 0) return INVALID_VALUE;
  if (fails(ALLOCATE) || size > MEMORY) return OUT_OF_MEMORY;
  // Of just this size, so that AddressSanitizer guards both ends. As floats it is all NaN.
  allocations[*address = next_address] = {current_device(), size, (char *)memset(malloc(size), 0xff, size), {}};
  next_address += (size + 511) / 256 * 256;
  return live_objects++, SUCCESS;
}
API(cuMemFree_v2, hipFree)(uint64_t address) {
  ENTER(nullptr);
  if (!allocations.count(address)) abort();
  free(allocations[address].bytes);
  allocations.erase(address);
  return live_objects--, SUCCESS;
}
API(cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync)(uint64_t to, void *from, size_t size, Object *stream) {
  ENTER(stream);
  enqueue(stream);
  return transfer(resolve(to, size, true), from, size);
}
API(cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync)(void *to, uint64_t from, size_t size, Object *stream) {
  ENTER(stream);
  enqueue(stream);
  return transfer(to, resolve(from, size, false), size);
}
API(cuMemcpyDtoDAsync_v2, hipMemcpyDtoDAsync)(uint64_t to, uint64_t from, size_t size, Object *stream) {
  ENTER(stream);
  enqueue(stream);
  return transfer(resolve(to, size, true), resolve(from, size, false), size);
}
API(cuMemsetD8Async, hipMemsetD8Async)(uint64_t to, unsigned char byte, size_t size, Object *stream) {
  ENTER(stream);
  enqueue(stream);
  void *bytes = resolve(to, size, true);
  if (raced) return RACE;
  return bytes ? (memset(bytes, byte, size), SUCCESS) : INVALID_VALUE;
}

API(cuCtxSynchronize, hipDeviceSynchronize)() {
  ENTER(nullptr);
  host.follow(enqueue(nullptr).clock);
  for (Object *object : objects)
    if (is_live(object)) host.follow(object->clock);
  return calls[SYNCHRONIZE]++, SUCCESS;
}
API(cuStreamCreate, hipStreamCreateWithFlags)(Object **stream, unsigned flags) {
  ENTER(nullptr);
  create(stream);
  if (!(flags & NON_BLOCKING)) (*stream)->blocks = std::this_thread::get_id();
  return SUCCESS;
}
API(cuStreamDestroy_v2, hipStreamDestroy)(Object *stream) {
  ENTER(stream);
  return destroy(stream);
}
API(cuStreamSynchronize, hipStreamSynchronize)(Object *stream) {
  ENTER(stream);
  host.follow(enqueue(stream).clock);
  return calls[SYNCHRONIZE]++, SUCCESS;
}
API(cuStreamWaitEvent, hipStreamWaitEvent)(Object *stream, Object *event, unsigned) {
  ENTER(stream);
  if (!is_live(event)) return INVALID_HANDLE;
  return enqueue(stream).clock.follow(event->clock), SUCCESS;
}
API(cuEventCreate, hipEventCreateWithFlags)(Object **event, unsigned) {
  ENTER(nullptr);
  return create(event);
}
API(cuEventDestroy_v2, hipEventDestroy)(Object *event) {
  ENTER(event);
  return destroy(event);
}
API(cuEventRecord, hipEventRecord)(Object *event, Object *stream) {
  ENTER(stream);
  if (!is_live(event)) return INVALID_HANDLE;
  event->clock = enqueue(stream).clock;
  return event->time = std::chrono::steady_clock::now(), SUCCESS;
}
API(cuEventSynchronize, hipEventSynchronize)(Object *event) {
  ENTER(event);
  host.follow(event->clock);
  return calls[SYNCHRONIZE]++, SUCCESS;
}
API(cuEventElapsedTime, hipEventElapsedTime)(float *milliseconds, Object *start, Object *end) {
  ENTER(start);
  if (!is_live(end)) return INVALID_HANDLE;
  return *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count(), SUCCESS;
}

// Takes the stand-in compiler's libraries. It also takes a vendor's machine code, and finds its
// kernels by name, but cannot launch them.
API(cuModuleLoadData, hipModuleLoadData)(Object **module, const char *image) {
  ENTER(nullptr);
  if (fails(LOAD)) return OUT_OF_MEMORY;
  std::string decoded;
  if (!strncmp(image, ".target compute_", 16)) {
    for (const char *at = strchr(image, '\n') + 1; *at != '\n'; at += 2)
      decoded += (char)std::stoi(std::string(at, 2), nullptr, 16);
    image = decoded.data();
  }
  if (memcmp(image, ELFMAG, SELFMAG)) return INVALID_IMAGE;
  auto *header = (const Elf64_Ehdr *)image;
  std::string bytes(image, header->e_shoff + header->e_shnum * header->e_shentsize);
  bool foreign = header->e_machine == (WARP == 64 ? EM_AMDGPU : EM_CUDA);
  void *library = foreign ? nullptr : load_library(bytes);
  if (!foreign && !library) return INVALID_IMAGE;
  create(module);
  return (*module)->image = bytes, (*module)->library = library, SUCCESS;
}
API(cuModuleUnload, hipModuleUnload)(Object *module) {
  ENTER(module);
  return destroy(module);
}
API(cuModuleGetFunction, hipModuleGetFunction)(Launcher **kernel, Object *module, const char *name) {
  ENTER(module);
  if (module->library) {
    *kernel = (Launcher *)dlsym(module->library, (std::string("launch_") + name).c_str());
    return *kernel ? SUCCESS : NOT_FOUND;
  }
  *kernel = [](Machine *, void **) { return "this is a real GPU's code"; };
  return module->image.find(std::string(name) + '\0') != std::string::npos ? SUCCESS : NOT_FOUND;
}
API(cuLaunchKernel, hipModuleLaunchKernel)(Launcher *kernel, unsigned x, unsigned y, unsigned z,
                                           unsigned block, unsigned block_y, unsigned block_z,
                                           unsigned shared, Object *stream, void **parameters,
                                           void **extra) {
  ENTER(stream);
  uint64_t widest = WARP == 64 ? UINT32_MAX / (block ? block : 1) : INT32_MAX;
  bool fits = x && x <= widest && y && y <= 65535 && block && block <= 1024 && shared <= 48 << 10;
  bool modelled = z == 1 && block_y == 1 && block_z == 1 && block % WARP == 0 && !extra;
  if (!fits || !modelled) return INVALID_VALUE;
  if (fails(LAUNCH)) return LAUNCH_FAILED;
  enqueue(stream);
  const char *failure = fibres::launch(kernel, parameters, {x, y, z}, block, WARP, resolve);
  if (raced) return RACE;
  if (failure) fprintf(stderr, "stand-in: %s\n", failure);
  return failure ? LAUNCH_FAILED : SUCCESS;
}
