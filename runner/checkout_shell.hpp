#pragma once

#include "project/git/checkout.hpp"
#include "project/git/relocation.hpp"
#include "runner/installed_packages.hpp"
#include "runner/supervisor/supervisor.hpp"
#include "support/temp_dir.hpp"

namespace reproof {

/// Runs lines that were written for the user's tree in a checkout. A path in a line or a variable that leads
/// to the user's files leads to the checkout's.
class CheckoutShell {
 public:
  /// Whether the user's installed tools, such as `node_modules`, stand in for those that the checkout lacks.
  enum class Tools { Borrowed, Apart };

  CheckoutShell(const Project& user, const Checkout& checkout, Tools tools);

  /// See `copy_installed_packages`. A setup that does more than install comes first, since it may make them.
  CopiedPackages copy_packages() { return copy_installed_packages(user_, checkout_); }

  /// Redirects a further folder.
  void redirect(const fs::path& from, const fs::path& to) { redirected_.add(from, to); }

  /// It changes as the checkout installs tools of its own.
  [[nodiscard]] Relocation relocation() const { return keeping(redirected_, tool_folders_); }

  [[nodiscard]] Job job(const std::string& line, Milliseconds limit) const;
  Supervisor& supervisor() { return supervisor_; }

 private:
  /// Leaves alone those of the user's `folders` that the checkout lacks.
  [[nodiscard]] Relocation keeping(Relocation relocation, const std::vector<fs::path>& folders) const;

  const Project& user_;
  const Project& checkout_;
  Relocation redirected_;
  std::vector<fs::path> tool_folders_;
  std::vector<fs::path> search_folders_;
  Environment environment_;
  TempDir folder_;
  Supervisor supervisor_;
};

}  // namespace reproof
