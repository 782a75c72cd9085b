find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
  OUTPUT_VARIABLE pybind11_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(pybind11 2.12 CONFIG REQUIRED HINTS ${pybind11_folder})  # Older ones misread NumPy 2.

pybind11_add_module(_core NO_EXTRAS core/commands.cpp core/files.cpp core/inputs.cpp
  core/scene_run.cpp)
muslin_unity(_core)
target_link_libraries(_core PRIVATE muslin_commands tomlplusplus::tomlplusplus)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(_core PRIVATE MUSLIN_VERSION="${PROJECT_VERSION}")

if(SKBUILD)
  install(TARGETS _core DESTINATION muslin)
  install(TARGETS muslin DESTINATION muslin/bin)
else()
  # The package as it is installed, in links, for PYTHONPATH=build/python.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/muslin)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package}/bin)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/muslin ${package}/bin/muslin SYMBOLIC)
  file(GLOB files CONFIGURE_DEPENDS muslin/*.py)
  foreach(path IN LISTS files)
    get_filename_component(name ${path} NAME)
    file(CREATE_LINK ${path} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
