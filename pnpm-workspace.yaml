packages:
  - packages/*
  - apps/*
  - bench
  - checks
  - platforms
  - replay
  - soak
# Their binaries come in packages of their own, so no dependency needs its install script.
ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
updateNotifier: false
