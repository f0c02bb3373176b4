pitchlens_library(gpu_cpu
    SOURCES cpu_backend.cpp cpu_compare.cpp cpu_draw.cpp cpu_statistics.cpp mismatch_flags.cpp
    PUBLIC gpu_backend)
pitchlens_hot(gpu_cpu)
