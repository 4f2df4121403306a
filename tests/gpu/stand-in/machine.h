// What a compiled kernel and the stand-in driver know of each other.
#pragma once

struct Coordinates {
  unsigned x, y, z;
};

struct Machine {
  Coordinates thread, block, grid;
  unsigned warp;

  // These four park the calling thread until the others of its warp or block have caught up.
  unsigned long long (*exchange)(unsigned long long value, unsigned lane);
  unsigned long long (*ballot)(bool vote);
  void (*barrier)();
  void (*pause)();
  // Ends the launch with an error.
  void (*fault)(const char *why);

  // The host memory behind `bytes` of device memory, or null if no allocation holds them all or
  // if using them would race with another stream.
  void *(*resolve)(unsigned long long address, unsigned long long bytes, bool writes);
  // Runs `body(context)` in every thread of the grid. `before_block` runs before each block.
  void (*run)(void (*body)(void *), void *context, void (*before_block)());
};

// Each kernel `name` gets a function `launch_name` of this type. It gives why it refuses, or null.
typedef const char *Launcher(Machine *, void **parameters);
