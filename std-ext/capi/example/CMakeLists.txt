# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(sparsely_examples C CXX)

find_package(sparsely 0.1 REQUIRED)

foreach(example from_mmio row_sums solve)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE sparsely::sparsely)
endforeach()

find_package(Eigen3 NO_MODULE)
if(Eigen3_FOUND)
  add_executable(from_eigen from_eigen.cpp)
  target_link_libraries(from_eigen PRIVATE sparsely::static Eigen3::Eigen)
endif()
