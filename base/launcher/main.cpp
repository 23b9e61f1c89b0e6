// In the tarball, bin/NAME is this static program. It runs lib/cm/NAME with the loader and the libraries that lie
// there, since a program can name its loader only by an absolute path. The environment stays as it is, so what cm
// starts uses the system's libraries.
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  constexpr int error = 2;
  std::string self(PATH_MAX, '\0');
  const ssize_t length = readlink("/proc/self/exe", self.data(), self.size());
  if (length <= 0 || argc < 1) {
    std::perror("cm: cannot read /proc/self/exe");
    return error;
  }
  self.resize(static_cast<size_t>(length));
  const size_t name = self.rfind('/');
  const std::string bundle = self.substr(0, self.rfind('/', name - 1)) + "/lib/cm";
  const std::string loader = bundle + "/cm-loader";
  const std::string program = bundle + self.substr(name);

  // $ORIGIN and not the folder's name, which the loader would split at a colon.
  std::vector<const char*> arguments{loader.c_str(), "--library-path", "$ORIGIN", "--argv0", argv[0], program.c_str()};
  arguments.insert(arguments.end(), argv + 1, argv + argc + 1);
  execv(loader.c_str(), const_cast<char* const*>(arguments.data()));
  std::perror(("cm: cannot run " + loader).c_str());
  return error;
}
