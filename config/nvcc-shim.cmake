# Builds a project's CUDA sources through nvcc-shim, when it is installed:
#
#     include(nvcc-shim.cmake)    # before or after project(), and before the first target
#
# or, for a project that is not yours:
#
#     cmake -DCMAKE_PROJECT_INCLUDE=/path/nvcc-shim.cmake ...
#
# The shim becomes the compiler's launcher. So the toolkit stays the one that CMake found, and
# compile_commands.json still names the real nvcc. A ccache or sccache launcher goes behind it.
#
#     USE_NVCC_SHIM           AUTO (use it when it is found), ON (require it) or OFF
#     NVCC_SHIM_EXECUTABLE    the program, when it is not on PATH

cmake_policy(VERSION 3.17...3.31)

set(USE_NVCC_SHIM AUTO CACHE STRING "Build CUDA sources through nvcc-shim: AUTO, ON or OFF")
set_property(CACHE USE_NVCC_SHIM PROPERTY STRINGS AUTO ON OFF)

# Visual Studio ignores launchers, and takes the compiler from an MSBuild property.
function(_nvcc_shim_for_visual_studio)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "With Visual Studio, include nvcc-shim.cmake after CUDA has been enabled")
  endif()
  set(overlay "${CMAKE_BINARY_DIR}/nvcc-shim")
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "NVCC_SHIM_NVCC=${CMAKE_CUDA_COMPILER}"
            "${NVCC_SHIM_EXECUTABLE}" --overlay "${overlay}"
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE errors)
  if(failed)
    message(FATAL_ERROR "${errors}")
  endif()
  list(APPEND CMAKE_VS_GLOBALS "CudaToolkitNvccPath=${overlay}/bin/nvcc.exe")
  list(REMOVE_DUPLICATES CMAKE_VS_GLOBALS)
  set(CMAKE_VS_GLOBALS "${CMAKE_VS_GLOBALS}" PARENT_SCOPE)
endfunction()

function(_nvcc_shim_as_launcher)
  set(launcher ${CMAKE_CUDA_COMPILER_LAUNCHER})
  if(NOT launcher)
    set(launcher $ENV{CMAKE_CUDA_COMPILER_LAUNCHER})
  endif()
  if("${NVCC_SHIM_EXECUTABLE}" IN_LIST launcher OR launcher MATCHES "nvcc-shim(\\.exe)?(;|$)")
    return()
  endif()
  # The shim knows these two caches. Any other launcher stays in front, and runs the shim.
  if(launcher MATCHES "^([^;]*[/\\])?s?ccache(\\.exe)?$")
    list(INSERT launcher 0 "${NVCC_SHIM_EXECUTABLE}")
  else()
    list(APPEND launcher "${NVCC_SHIM_EXECUTABLE}")
  endif()
  set(CMAKE_CUDA_COMPILER_LAUNCHER "${launcher}" PARENT_SCOPE)
endfunction()

if(USE_NVCC_SHIM)
  # An installed copy of this file is in share/nvcc-shim, and the sources' copy is in config.
  find_program(NVCC_SHIM_EXECUTABLE nvcc-shim
    HINTS "${CMAKE_CURRENT_LIST_DIR}/../../bin" "${CMAKE_CURRENT_LIST_DIR}/../build")
  mark_as_advanced(NVCC_SHIM_EXECUTABLE)
  if(NOT NVCC_SHIM_EXECUTABLE)
    if(NOT USE_NVCC_SHIM STREQUAL "AUTO")
      message(FATAL_ERROR "nvcc-shim is not on PATH: install it, or set NVCC_SHIM_EXECUTABLE")
    endif()
    message(STATUS "nvcc-shim is not installed, so CUDA sources are built without it")
  elseif(CMAKE_CUDA_COMPILER_ID AND NOT CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
    message(STATUS "nvcc-shim is not used, since the CUDA compiler is not nvcc")
  elseif(CMAKE_GENERATOR MATCHES "Visual Studio")
    _nvcc_shim_for_visual_studio()
  else()
    _nvcc_shim_as_launcher()
  endif()
endif()
