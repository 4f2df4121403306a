# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(sparsely_examples C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SPARSELY REQUIRED IMPORTED_TARGET sparsely)

foreach(example from_mmio row_sums)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE PkgConfig::SPARSELY)
endforeach()
