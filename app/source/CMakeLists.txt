pitchlens_library(app_source
    SOURCES
        copy_writer.cpp
        cuda/address_findings.cpp
        cuda/address_watcher.cpp
        cuda/bindings.cpp
        cuda/bindings_gaps.cpp
        cuda/bindings_memory.cpp
        cuda/call_fields.cpp
        cuda/kernel_sampler.cpp
        cuda/library.cpp
        cuda/overflow.cpp
        cuda/reading.cpp
        cuda/row_step.cpp
        cuda/slice_step.cpp
        eval/datum.cpp
        eval/eval_calls.cpp
        eval/eval_declarations.cpp
        eval/eval_expressions.cpp
        eval/eval_library.cpp
        eval/eval_loops.cpp
        eval/eval_objects.cpp
        eval/eval_overloads.cpp
        eval/eval_statements.cpp
        eval/eval_types.cpp
        eval/eval_uncalled.cpp
        eval/eval_unfollowed.cpp
        eval/evaluator.cpp
        eval/memory.cpp
        eval/types.cpp
        eval/unknowns.cpp
        source_check.cpp
        source_text.cpp
        syntax/lexer.cpp
        syntax/literals.cpp
        syntax/parser.cpp
        syntax/parser_declarations.cpp
        syntax/parser_expressions.cpp
        syntax/parser_functions.cpp
        syntax/parser_primaries.cpp
        syntax/parser_statements.cpp
        syntax/parser_types.cpp
        syntax/preprocessor.cpp
        syntax/span.cpp
        syntax/tree.cpp
        text_fixes.cpp
        value_notes.cpp
    PUBLIC gpu_trace)

# The editor evaluates the whole text after each key.
if(NOT PITCHLENS_SANITIZE)
    target_compile_options(app_source PRIVATE $<$<CONFIG:Release>:-O2>)
endif()
