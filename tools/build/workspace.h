// The folders in which a script builds one family: $SRC, $WORK and $OUT.
#pragma once

#include "libadarare/exec/process_tree.h"
#include "tools/build/source_tree.h"
#include "tools/build/toolchain.h"

namespace adarare::build {

class Workspace {
 public:
  // Starts empty, at `folder`. If that path would need quotes, `folder` becomes a link to a
  // temporary folder, which the script sees instead.
  Workspace(const SourceTree& sources, std::filesystem::path folder);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path src() const { return root_ / "src"; }
  std::filesystem::path out() const { return root_ / "out"; }

  // Leaves the folders in place, for the user to see what went wrong.
  void keep() { kept_ = true; }

  // How to run the user's command on the sources, once they have been copied to src().
  exec::Launch launch(const std::vector<std::string>& command, const Toolchain& toolchain,
                      Family family) const;

 private:
  std::string translate_word(const std::string& word) const;
  std::filesystem::path tidy_script(const std::filesystem::path& script) const;

  const SourceTree& sources_;
  std::filesystem::path folder_;
  std::filesystem::path root_;
  bool kept_ = false;
};

}  // namespace adarare::build
