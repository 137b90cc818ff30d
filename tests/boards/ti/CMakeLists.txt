# Each machine's libraries have a folder of their own and TI's names, because those show in /proc/<pid>/maps.
set(folder ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${folder}/host)
include_directories(${PROJECT_SOURCE_DIR})
# The libraries only wait and print; optimising them would only slow the build.
add_compile_options(-O0)

set(runtime_sources tidl_runtime.cpp artifacts.cpp cycle_table.cpp)
add_library(tivision_apps SHARED vision_apps.cpp)
add_library(edgeai-apps-utils MODULE apps_utils.cpp)
add_library(vx_tidl_rt MODULE ${runtime_sources})
target_link_libraries(vx_tidl_rt PRIVATE tivision_apps)
add_library(stand_in_onnx_profile OBJECT onnx_profile.cpp)

function(onnx_definitions result machine version columns)
    set(${result} STAND_IN_REAL_LIBRARY="${NPUSCOPE_DEPS}/onnx/${machine}/libonnxruntime.so"
        STAND_IN_API_VERSION=${version} STAND_IN_COLUMNS=${columns} PARENT_SCOPE)
endfunction()

function(add_onnx_stand_in name version columns)
    add_library(${name} MODULE onnx_runtime.cpp ${ARGN})
    onnx_definitions(definitions ${CMAKE_SYSTEM_PROCESSOR} ${version} ${columns})
    target_compile_definitions(${name} PRIVATE ${definitions})
    target_link_libraries(${name} PRIVATE stand_in_onnx_profile)
endfunction()

add_onnx_stand_in(onnxruntime_old_struct 14 18 onnx_struct_options.cpp)
add_onnx_stand_in(onnxruntime_struct 15 11 onnx_struct_options.cpp onnx_benchmark_data.cpp)
add_onnx_stand_in(onnxruntime_key_value 23 11 onnx_key_value_options.cpp onnx_benchmark_data.cpp)

file(GLOB headers CONFIGURE_DEPENDS *.h)
file(MAKE_DIRECTORY ${folder}/aarch64)
function(add_aarch64_stand_in name)
    cmake_parse_arguments(PARSE_ARGV 1 library "" "" "SOURCES;OPTIONS;DEPENDS")
    add_custom_command(OUTPUT ${folder}/aarch64/lib${name}.so
        COMMAND ${NPUSCOPE_AARCH64_CXX} -std=c++20 -shared -fPIC -I ${PROJECT_SOURCE_DIR} ${library_SOURCES}
            ${library_OPTIONS} -o ${folder}/aarch64/lib${name}.so
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        DEPENDS ${library_SOURCES} ${library_DEPENDS} ${headers}
        VERBATIM)
endfunction()

add_aarch64_stand_in(tivision_apps SOURCES vision_apps.cpp)
add_aarch64_stand_in(edgeai-apps-utils SOURCES apps_utils.cpp)
add_aarch64_stand_in(vx_tidl_rt SOURCES ${runtime_sources} DEPENDS ${folder}/aarch64/libtivision_apps.so
    OPTIONS -L ${folder}/aarch64 -ltivision_apps -Wl,-rpath,${folder}/aarch64)
onnx_definitions(definitions aarch64 15 11)
list(TRANSFORM definitions PREPEND -D)
add_aarch64_stand_in(onnxruntime_struct OPTIONS ${definitions}
    SOURCES onnx_runtime.cpp onnx_profile.cpp onnx_struct_options.cpp onnx_benchmark_data.cpp)

add_custom_target(ti_stand_ins DEPENDS ${folder}/aarch64/libedgeai-apps-utils.so ${folder}/aarch64/libvx_tidl_rt.so
    ${folder}/aarch64/libonnxruntime_struct.so)
add_dependencies(ti_stand_ins edgeai-apps-utils vx_tidl_rt onnxruntime_old_struct onnxruntime_struct
    onnxruntime_key_value)
