// Stands after a kernel's source. It unpacks a launch's parameters, and turns each device address
// into the host memory behind it, once the whole array is known to lie in one allocation.
#pragma once

extern "C" char __bss_start[], _end[];

namespace launcher {

// All ones are a NaN and an index out of range, so stale shared memory cannot pass for a result.
__attribute__((no_sanitize("address", "undefined"))) inline void poison_shared_memory() {
  char *at = __bss_start;
  for (; at < _end && (u64)at % 8; at++) *(volatile char *)at = -1;
  for (; at + 8 <= _end; at += 8) *(volatile u64 *)at = ~0ull;
}

template <class T> bool resolve(T *&data, u64 len, bool writes) {
  if (len == 0) return data = nullptr, true;
  if ((u64)data % alignof(T)) return false;
  return (data = (T *)machine->resolve((u64)data, len * sizeof(T), writes));
}

// Converts to anything, to count the fields of a structure.
struct Anything {
  template <class T> operator T() const;
};

template <class T> bool resolve_all(T &);
template <class T> bool resolve_all(In<T> &array) { return resolve(array.data, array.len, false); }
template <class T> bool resolve_all(Out<T> &array) { return resolve(array.data, array.len, true); }
template <class T, u64 N> bool resolve_all(T (&items)[N]) {
  for (T &item : items)
    if (!resolve_all(item)) return false;
  return true;
}
template <class... T> bool resolve_each(T &...fields) { return (resolve_all(fields) && ...); }

template <class T, class... Fields> constexpr int fields_of() {
  if constexpr (requires { T{Fields{}..., Anything{}}; })
    return fields_of<T, Fields..., Anything>();
  return sizeof...(Fields);
}

template <class T> bool resolve_all(T &value) {
  if constexpr (!__is_class(T) || __is_same(T, Scalar)) {
    return true;
  } else if constexpr (requires { value.of[0]; }) {
    return resolve_all(value.of);
  } else if constexpr (fields_of<T>() == 2) {
    auto &[a, b] = value;
    return resolve_each(a, b);
  } else if constexpr (fields_of<T>() == 3) {
    auto &[a, b, c] = value;
    return resolve_each(a, b, c);
  } else if constexpr (fields_of<T>() == 5) {
    auto &[a, b, c, d, e] = value;
    return resolve_each(a, b, c, d, e);
  } else {
    auto &[a, b, c, d, e, f] = value;
    return resolve_each(a, b, c, d, e, f);
  }
}

// The host packs parameters end to end, so the next one's address shows this one's size.
template <class T> T unpack(void **&next, const char *&refusal) {
  T value = {};
  if (!next[0] || (next[1] && (char *)next[1] - (char *)next[0] != sizeof(T))) {
    refusal = "the parameters are not those of the kernel";
    return value;
  }
  __builtin_memcpy(&value, *next++, sizeof value);
  if (!resolve_all(value)) refusal = "an array does not lie in this device's memory";
  return value;
}

template <class... P> struct Launch {
  Launch(void (*kernel)(P...), const char *&refusal, P... parameters) {
    auto body = [&] { kernel(parameters...); };
    auto call = [](void *context) { (*(decltype(body) *)context)(); };
    if (!refusal) machine->run(call, &body, poison_shared_memory);
  }
};

template <class... P> const char *launch(void (*kernel)(P...), Machine *on, void **parameters) {
  machine = on;
  if (on->warp != WARP) return "the kernel was compiled for another warp width";
  if (parameters[sizeof...(P)]) return "there are too many parameters";
  const char *refusal = nullptr;
  // Braces unpack them from left to right.
  Launch<P...>{kernel, refusal, unpack<P>(parameters, refusal)...};
  return refusal;
}

}  // namespace launcher

#define LAUNCHER(name)                                                          \
  extern "C" __attribute__((visibility("default"))) const char *launch_##name( \
      Machine *on, void **parameters) {                                         \
    return launcher::launch(name, on, parameters);                              \
  }
