# The wheel, installed outside the checkout. Debian's NumPy is for Debian's own Python.
find_program(PYTHON_WITH_NUMPY python3 HINTS /usr/bin)
if(TARGET farfell_python)
  add_test(NAME install/python
    COMMAND ${PYTHON_WITH_NUMPY} -B ${CMAKE_CURRENT_SOURCE_DIR}/install.py ${PROJECT_BINARY_DIR})
  set_tests_properties(install/python PROPERTIES TIMEOUT 600)
else()
  farfell_skip(install/python "it needs Linux, the shared libraries and the programs")
endif()
