# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(row_sums C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SPARSELY REQUIRED IMPORTED_TARGET sparsely)

add_executable(row_sums row_sums.c)
target_link_libraries(row_sums PRIVATE PkgConfig::SPARSELY)
