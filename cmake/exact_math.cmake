# Undoes a parent project's or a packager's -ffast-math or -Ofast. These options come after theirs, and so they win.
include(CheckCCompilerFlag)

# Fusing only where the source says so keeps float results the same on every compiler. In the other order, clang warns.
add_compile_options(-ffp-contract=off -fno-fast-math)

# gcc's -Ofast also lets it write to memory that the source does not, which another thread may be using.
check_c_compiler_flag(-fno-allow-store-data-races CROPLET_CAN_FORBID_STORE_RACES)
if(CROPLET_CAN_FORBID_STORE_RACES)
  add_compile_options(-fno-allow-store-data-races)
endif()

# Given any of three options, the compiler links in code that makes the whole process flush tiny floats to zero as the
# library loads. Only another -O cancels -Ofast.
add_link_options(-O3 -fno-fast-math $<$<C_COMPILER_ID:GNU>:-fno-unsafe-math-optimizations>)
