find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(muslin_tests ${sources})
target_include_directories(muslin_tests PRIVATE .)
target_link_libraries(muslin_tests PRIVATE
  muslin::muslin GTest::gtest_main GTest::gmock rapidcheck hwy::hwy)
gtest_discover_tests(muslin_tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
