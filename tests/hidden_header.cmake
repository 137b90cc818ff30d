# Fails unless HEADER is found with the include folders in TESTS, and is not found with those in GENERIC.
function(preprocess status folders)
    list(TRANSFORM folders PREPEND -I)
    execute_process(COMMAND ${COMPILER} -std=c++20 -fPIC ${folders} -include ${HEADER} -E -x c++ /dev/null
        RESULT_VARIABLE result OUTPUT_QUIET ERROR_QUIET)
    set(${status} ${result} PARENT_SCOPE)
endfunction()

preprocess(for_tests "${TESTS}")
preprocess(for_generic_code "${GENERIC}")
if(NOT for_tests EQUAL 0)
    message(FATAL_ERROR "${HEADER} is not found even by the tests.")
elseif(for_generic_code EQUAL 0)
    message(FATAL_ERROR "Generic code can include ${HEADER}.")
endif()
