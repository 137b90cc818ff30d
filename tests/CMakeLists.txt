add_custom_target(test_programs DEPENDS programs)
if(NOT NPUSCOPE_SANITIZERS)
    add_subdirectory(boards)
    add_dependencies(test_programs stand_in_delegate stand_in_delegate_aarch64 ti_stand_ins)
endif()
# Text in tests is ASCII literals.
set_property(DIRECTORY PROPERTY COMPILE_DEFINITIONS "")

add_library(npuscope_test_support STATIC boards/cable.cpp boards/npu_model.cpp boards/second_npu.cpp
    boards/test_board.cpp boards/ti/artifacts.cpp boards/ti/image.cpp boards/ti/zoo.cpp fuzz/parsers.cpp
    support/rig.cpp support/support.cpp support/window_driver.cpp ${PROJECT_SOURCE_DIR}/remote/agent/python_code.cpp)
# Tests may include any vendor's headers.
npuscope_layer(npuscope_test_support tests core/accelerators remote/jobs/backends remote/agent/python_code.h)
target_link_libraries(npuscope_test_support PUBLIC npuscope_ui Qt6::Network Qt6::Test crypt)
target_compile_definitions(npuscope_test_support PUBLIC
    NPUSCOPE_SOURCE="${PROJECT_SOURCE_DIR}"
    NPUSCOPE_PROGRAMS="${PROJECT_BINARY_DIR}/bin"
    NPUSCOPE_DEPS="${NPUSCOPE_DEPS}"
    NPUSCOPE_SAMPLES="${NPUSCOPE_SAMPLES}"
    NPUSCOPE_HOST_MACHINE="${CMAKE_SYSTEM_PROCESSOR}"
    NPUSCOPE_AARCH64_AGENT="${NPUSCOPE_AARCH64_AGENT}"
    NPUSCOPE_HOST_AGENT="${NPUSCOPE_HOST_AGENT}"
    NPUSCOPE_STAND_IN="${NPUSCOPE_BOARD_BUILD}/tests/boards/libstand_in_delegate.so"
    NPUSCOPE_STAND_IN_AARCH64="${NPUSCOPE_BOARD_BUILD}/tests/boards/stand_in_delegate_aarch64.so"
    NPUSCOPE_TI_STAND_INS="${NPUSCOPE_BOARD_BUILD}/tests/boards/ti"
    NPUSCOPE_PAM_MATRIX="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/pam_wrapper/pam_matrix.so")
# Tests spend their time waiting for other programs; optimising them would only slow the build.
target_compile_options(npuscope_test_support PUBLIC -O0)
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.5)
    # Programs need the library's -fPIC to share its precompiled header, and newer Qt no longer adds that. Its QTRY
    # macros narrow a timeout.
    target_compile_options(npuscope_test_support PUBLIC -fPIC -Wno-conversion)
endif()
target_precompile_headers(npuscope_test_support PRIVATE
    <filesystem> <functional> <map> <random> <set> <thread> <variant> <fmt/format.h> <QProcess> <QTest>)

add_library(plain_fork OBJECT support/plain_fork.cpp)
if(NPUSCOPE_SANITIZERS MATCHES thread)
    target_link_libraries(npuscope_test_support INTERFACE plain_fork $<TARGET_OBJECTS:plain_fork>)
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tst_*.cpp)
foreach(source IN LISTS test_sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE npuscope_test_support)
    target_precompile_headers(${name} REUSE_FROM npuscope_test_support)
    add_dependencies(${name} test_programs)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endforeach()

# Debian's Python has the bindings for AT-SPI. ThreadSanitizer cannot see the locks of Qt's D-Bus thread.
if(NOT NPUSCOPE_SANITIZERS MATCHES thread)
    add_test(NAME tst_tutorial COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/tutorial/tst_tutorial.py
        --programs ${PROJECT_BINARY_DIR}/bin --tools ${NPUSCOPE_DEPS})
    set_tests_properties(tst_tutorial PROPERTIES TIMEOUT 900 RUN_SERIAL ON)
endif()

# The same include compiles for a test and fails for the product's generic code.
foreach(header core/accelerators/ethos/chip.h remote/jobs/backends/tidl/tidl_backend.h)
    cmake_path(GET header STEM name)
    add_test(NAME generic_code_cannot_see_${name}
        COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DHEADER=${header}
            "-DGENERIC=$<TARGET_PROPERTY:npuscope_ui,INCLUDE_DIRECTORIES>"
            "-DTESTS=$<TARGET_PROPERTY:npuscope_test_support,INCLUDE_DIRECTORIES>"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/hidden_header.cmake
        WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

add_executable(bench_flame benchmarks/bench_flame.cpp)
target_link_libraries(bench_flame PRIVATE npuscope_ui)
add_executable(bare_loop benchmarks/bare_loop.cpp)
file(GLOB speed_sources CONFIGURE_DEPENDS benchmarks/speed_*.cpp)
add_executable(bench_speed ${speed_sources} benchmarks/cost.cpp)
target_link_libraries(bench_speed PRIVATE npuscope_test_support)
target_precompile_headers(bench_speed REUSE_FROM npuscope_test_support)
add_dependencies(bench_speed bare_loop test_programs)

if(NPUSCOPE_SANITIZERS MATCHES fuzzer)
    add_executable(fuzzer fuzz/fuzzer.cpp fuzz/parsers.cpp ${PROJECT_SOURCE_DIR}/remote/agent/python_code.cpp)
    npuscope_layer(fuzzer tests core/accelerators remote/agent/python_code.h)
    target_compile_definitions(fuzzer PRIVATE NPUSCOPE_SOURCE="${PROJECT_SOURCE_DIR}")
    target_link_libraries(fuzzer PRIVATE npuscope_core)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
