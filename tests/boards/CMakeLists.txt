# The stand-in delegate links TFLite, though it calls none of it, so that the C API resolves through its handle as it
# does on a board. It has a C++ library of its own, because that TFLite exports parts of another.
set(sources stand_in_delegate.cpp npu_model.cpp second_npu.cpp
    ${PROJECT_SOURCE_DIR}/core/accelerators/ethos/command_stream.cpp)
set(isolation -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL -Wl,-Bsymbolic)

add_library(stand_in_delegate MODULE ${sources})
target_include_directories(stand_in_delegate PRIVATE ${PROJECT_SOURCE_DIR})
target_link_options(stand_in_delegate PRIVATE ${isolation} -Wl,--no-as-needed)
target_link_libraries(stand_in_delegate PRIVATE
    -l:libstdc++.a ${NPUSCOPE_DEPS}/tflite/${CMAKE_SYSTEM_PROCESSOR}/liblitert-lm.so)

foreach(name vx_delegate neutron_delegate)
    add_library(${name} MODULE nxp/${name}.cpp)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_options(${name} PRIVATE ${isolation})
    target_link_libraries(${name} PRIVATE
        -l:libstdc++.a ${NPUSCOPE_DEPS}/tflite/${CMAKE_SYSTEM_PROCESSOR}/liblitert-lm.so)
    add_dependencies(stand_in_delegate ${name})
endforeach()

set(aarch64_tflite ${NPUSCOPE_DEPS}/tflite/aarch64)
add_custom_command(OUTPUT stand_in_delegate_aarch64.so
    COMMAND ${NPUSCOPE_AARCH64_CXX} -std=c++20 -O1 -shared -fPIC -I ${PROJECT_SOURCE_DIR} ${sources} ${isolation}
        -l:libstdc++.a -L ${aarch64_tflite} -Wl,--no-as-needed -l:liblitert-lm.so -Wl,-rpath,${aarch64_tflite}
        -o ${CMAKE_CURRENT_BINARY_DIR}/stand_in_delegate_aarch64.so
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${sources} npu_execution.h npu_model.h second_npu.h tflite_delegate_abi.h
        ${PROJECT_SOURCE_DIR}/core/accelerators/ethos/command_stream.h
    VERBATIM)
add_custom_target(stand_in_delegate_aarch64 DEPENDS stand_in_delegate_aarch64.so)

add_subdirectory(ti)
