pitchlens_library(gpu_explain_checks
    SOURCES anchors.cpp checker.cpp fault.cpp predictor.cpp scalar_rows.cpp
    PUBLIC gpu_host)
pitchlens_hot(gpu_explain_checks)

pitchlens_library(gpu_explain
    SOURCES
        address_fit.cpp
        arrival.cpp
        candidates.cpp
        coverage.cpp
        diagnosis.cpp
        explain.cpp
        probes.cpp
        reread.cpp
        search.cpp
        tally.cpp
        value_candidates.cpp
        wording_places.cpp
        wording_values.cpp
    PUBLIC gpu_explain_checks)
