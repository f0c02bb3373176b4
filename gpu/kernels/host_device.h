#pragma once

/// Marks logic that both backends run. constexpr functions need no mark.
#ifdef __CUDACC__
#define PITCHLENS_HD __host__ __device__ inline
#define PITCHLENS_NOINLINE __host__ __device__ __noinline__
#else
#define PITCHLENS_HD inline
#define PITCHLENS_NOINLINE __attribute__((noinline))
#endif

/// Compiles a function, with all that it calls, once for each vector width. The loader picks the best.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define PITCHLENS_VECTORISED                                                                                 \
    __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define PITCHLENS_VECTORISED
#endif

/// Lets the host compiler reorder a loop's reductions, given as OpenMP clauses, and so vectorise it.
#if defined(__CUDACC__) || defined(__clang__)
#define PITCHLENS_SIMD(...)
#else
#define PITCHLENS_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define PITCHLENS_SIMD(...) PITCHLENS_PRAGMA(omp simd __VA_ARGS__)
#endif

namespace pitchlens {

// These take values, unlike std::min and std::max: references keep loops from being vectorised.
template <class T>
constexpr T lesser(T a, T b) {
    return b < a ? b : a;
}

template <class T>
constexpr T greater(T a, T b) {
    return a < b ? b : a;
}

template <class T>
constexpr T clamped(T value, T low, T high) {
    return lesser(greater(value, low), high);
}

} // namespace pitchlens
