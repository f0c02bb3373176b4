pitchlens_library(gpu_guess
    SOURCES element_size.cpp grids.cpp guess.cpp header_size.cpp lag_sample.cpp periods.cpp ramp.cpp row_padding.cpp
        scalar_type.cpp seams.cpp value_bits.cpp
    PUBLIC gpu_host)
pitchlens_hot(gpu_guess)
