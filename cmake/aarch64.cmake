# A toolchain file: builds for aarch64 with Debian's cross compiler, and runs the tests under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# With 64 KiB pages, as many Kunpeng hosts have, in the versions of QEMU that can.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
execute_process(COMMAND qemu-aarch64 --version OUTPUT_VARIABLE qemu_version)
if(qemu_version MATCHES "version [1-8]\\.")
    list(APPEND CMAKE_CROSSCOMPILING_EMULATOR -p 65536)
endif()

# qemu-user keeps a record for each page of a guard too, and every fork copies them all.
set(CMAKE_CXX_FLAGS_INIT -DCUBEGROUP_LARGEST_GUARD_BYTES=1048576)

# The host's packages serve, since only their headers are used.
set(CMAKE_PREFIX_PATH /usr/lib/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu/cmake)
set(CUBEGROUP_FMT fmt::fmt-header-only)
