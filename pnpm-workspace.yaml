packages:
  - packages/*
  - apps/*
  - bench
  - checks
  - platforms
  - replay
  - soak
# esbuild's binary comes in a package of its own, so no dependency needs its install script.
ignoredBuiltDependencies:
  - esbuild
updateNotifier: false
