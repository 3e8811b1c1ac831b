# meson setup --native-file shim.ini build && meson compile -C build
# nvcc-shim --exec meson setup build && nvcc-shim --exec meson compile -C build
project('meson_example', 'cuda', default_options: ['buildtype=release', 'cuda_std=c++17'])

executable('example', 'bits.cu', cuda_args: '-arch=sm_75')
