#pragma once
// A written mutant shares a build as a copy of each function body that it changes, beside the original.

#include "mutator/languages/outline/changed_bodies.hpp"
#include "mutator/languages/rust/syntax.hpp"

namespace reproof::scan::rust {

/// Fills in the outline's `bodies` and `uses`.
void outline_bodies(const Node& node, Outline& outline);

/// Nothing if the change must have a build of its own.
std::optional<Around> body_switch(const ChangedBody& body, const std::string& is_on);

/// By itself its copy might leave a parameter, an import or an item unused. Beside the original no lint sees
/// that, so its file gets `lint_bait`.
bool may_hide_a_lint(const Insertion& insertion);

/// An item that raises each such lint, and so breaks the build if the project denies one.
inline constexpr std::string_view lint_bait =
    "\nfn reproof_bait(mut reproof_bait_a: u8, mut reproof_bait_b: u8) { use self::reproof_switch as "
    "reproof_bait_c; reproof_bait_b = 0; reproof_bait(0, 0) }\n";

bool has_error_in_bait(std::string_view build_output);

}  // namespace reproof::scan::rust
