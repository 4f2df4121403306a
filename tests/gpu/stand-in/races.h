// Finds work that would race on a real device, though the stand-in does it all at once.
//
// Each stream, event and host thread has a vector clock: for every stream, how much of its work is
// known to be done. Two uses of the same bytes race if one writes and the later one's clock does
// not cover the earlier.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace races {

struct Clock {
  std::map<uint64_t, uint64_t> steps;

  void follow(const Clock &other) {
    for (auto [stream, step] : other.steps) steps[stream] = std::max(steps[stream], step);
  }
  bool covers(uint64_t stream, uint64_t step) const {
    auto known = steps.find(stream);
    return known != steps.end() && known->second >= step;
  }
};

struct Use {
  uint64_t from, to;
  bool writes;
  uint64_t stream, step;
};

// The uses of one allocation that later work could still race with.
struct History {
  std::vector<Use> uses;

  // Adds `use`, by work that follows `clock`, unless it races with an earlier one.
  bool add(const Use &use, const Clock &clock) {
    for (const Use &old : uses) {
      bool conflicts = (old.writes || use.writes) && old.from < use.to && use.from < old.to;
      if (conflicts && !clock.covers(old.stream, old.step)) return false;
    }
    std::erase_if(uses, [&](const Use &old) {
      bool within = use.from <= old.from && old.to <= use.to;
      return within && (use.writes || (!old.writes && old.stream == use.stream));
    });
    return uses.push_back(use), true;
  }
};

}  // namespace races
