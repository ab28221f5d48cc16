cmake_minimum_required(VERSION 3.16)
project(aclnn_add)

set(CMAKE_INSTALL_PREFIX ${CMAKE_CURRENT_LIST_DIR}/out CACHE PATH "Install prefix" FORCE)
include_directories(${ASCEND_CANN_PACKAGE_PATH}/include)
link_directories(${ASCEND_CANN_PACKAGE_PATH}/lib64)
add_compile_options(-O2 -std=c++17 -D_GLIBCXX_USE_CXX11_ABI=0 -Wall -Werror)

add_executable(main main.cpp)
target_link_libraries(main PRIVATE acl_rt nnopbase opapi)
install(TARGETS main)
