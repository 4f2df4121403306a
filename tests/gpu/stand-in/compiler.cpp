// A stand-in for NVRTC and, built with -DHIP, for hipRTC. It is test equipment.
//
// It has g++ build the unchanged source between `intrinsics.h` and `launcher.h`, with sanitizers if
// the process has AddressSanitizer. The "machine code" is a shared library, and "PTX" is its bytes
// in hexadecimal. Like NVRTC, it knows only some architectures, and opens its builtins by name.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#ifdef HIP
#define API(cuda, hip) hip
constexpr char VENDOR[] = " -D__HIPCC_RTC__";
#else
#define API(cuda, hip) cuda
constexpr char VENDOR[] = "";
#endif
#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

struct Program {
  std::string source, log, code, ptx;
};

thread_local long compilations;

bool sanitizing() { return dlsym(RTLD_DEFAULT, "__asan_init"); }

std::string contents(const std::string &path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::string launchers(const std::string &source) {
  const std::string mark = "\nKERNEL ";
  std::string text = "\n#include \"launcher.h\"\n";
  for (size_t at = 0; (at = source.find(mark, at)) != std::string::npos;) {
    at += mark.size();
    text += "LAUNCHER(" + source.substr(at, source.find('(', at) - at) + ")\n";
  }
  return text;
}

const std::vector<int> CAPABILITIES =
    MAJOR == 12 ? std::vector{50, 52, 60, 70, 75, 80, 90} : std::vector{75, 80, 90, 100, 120};

// Whether NVRTC would take this architecture, such as sm_90 or compute_90.
bool can_compile(const std::string &target) {
  if (target.starts_with("gfx")) return true;
  std::string builtins = "libnvrtc-builtins.so." + std::to_string(MAJOR) + (sanitizing() ? ".1" : ".0");
  return dlopen(builtins.c_str(), RTLD_NOW) &&
         std::ranges::count(CAPABILITIES, atoi(&target[target.find('_') + 1]));
}

}  // namespace

EXPORT long stand_in_compilations() { return compilations; }

EXPORT int API(nvrtcVersion, hiprtcVersion)(int *major, int *minor) {
  return *major = MAJOR, *minor = sanitizing(), 0;
}
EXPORT const char *API(nvrtcGetErrorString, hiprtcGetErrorString)(int) { return "STAND_IN_ERROR"; }
EXPORT int API(nvrtcCreateProgram, hiprtcCreateProgram)(Program **program, const char *source) {
  return *program = new Program{source, {}, {}, {}}, 0;
}
EXPORT int API(nvrtcDestroyProgram, hiprtcDestroyProgram)(Program **program) {
  return delete *program, 0;
}

EXPORT int API(nvrtcCompileProgram, hiprtcCompileProgram)(Program *program, int count,
                                                          const char **options) {
  compilations++;
  const char *named = strchr(options[0], '=');
  std::string target = named ? named + 1 : "sm_90";
  if (!can_compile(target)) return program->log = "no such architecture, or no builtins", 5;
  std::string folder = std::filesystem::temp_directory_path() / "stand-in-XXXXXX";
  if (!mkdtemp(folder.data())) return 1;
  std::ofstream(folder + "/kernel.cpp") << program->source << launchers(program->source);

  std::string command = "cd '" + folder + "' && env -u LD_PRELOAD -u LD_LIBRARY_PATH g++ -std=c++20";
  command += " -shared -fPIC -fvisibility=hidden -fno-exceptions -fno-strict-aliasing -nodefaultlibs";
  command += " -I'" HEADERS "' -include intrinsics.h" + std::string(VENDOR);
  if (sanitizing()) command += " -g1 -fsanitize=address,undefined -fno-sanitize-recover=all";
  for (int i = 0; i < count; i++)
    if (!strncmp(options[i], "-D", 2)) command += std::string(" ") + options[i];
  command += " kernel.cpp -o kernel.so -lm -lc -lgcc >log 2>&1";
  int status = system(command.c_str());
  program->log = contents(folder + "/log"), program->code = contents(folder + "/kernel.so");
  std::filesystem::remove_all(folder);
  program->ptx = ".target " + target + "\n";
  if (target.starts_with("compute_")) {
    const char *digits = "0123456789abcdef";
    for (unsigned char byte : program->code) program->ptx += {digits[byte / 16], digits[byte % 16]};
    program->code.clear();
  }
  return status ? 6 : 0;
}

#define PRODUCT(size_function, function, text)                                              \
  EXPORT int size_function(Program *program, size_t *size) { return *size = (text).size(), 0; } \
  EXPORT int function(Program *program, char *to) { return (text).copy(to, (text).size()), 0; }

PRODUCT(API(nvrtcGetProgramLogSize, hiprtcGetProgramLogSize),
        API(nvrtcGetProgramLog, hiprtcGetProgramLog), program->log)
PRODUCT(API(nvrtcGetCUBINSize, hiprtcGetCodeSize), API(nvrtcGetCUBIN, hiprtcGetCode), program->code)
#ifndef HIP
PRODUCT(nvrtcGetPTXSize, nvrtcGetPTX, program->ptx)
EXPORT int nvrtcGetNumSupportedArchs(int *count) { return *count = CAPABILITIES.size(), 0; }
EXPORT int nvrtcGetSupportedArchs(int *all) { return std::ranges::copy(CAPABILITIES, all), 0; }
#endif
