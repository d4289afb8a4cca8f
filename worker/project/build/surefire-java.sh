#!/bin/sh
# Replaces the JVM that Surefire forks, as CAPTURE/bin/java. It records how it was called, and
# copies the files among its arguments, which Surefire is about to delete. Surefire needs an answer
# in its private protocol, so the real fork then runs, but with no tests.
set -eu
capture=${0%/bin/java}
java=$(readlink "$capture/../java")

# Surefire also calls a JVM to ask for the names of modules.
case "$*" in
  *surefire*tmp*) ;;
  *) exec "$java" "$@" ;;
esac

# There is a fork for each provider.
fork=$capture/fork-$(find "$capture" -maxdepth 1 -name 'fork-*' | wc -l)
mkdir "$fork"
printf '%s\0' "$@" >"$fork/arguments"
env -0 >"$fork/environment"
printf '%s\0' "$PWD" >"$fork/folder"

# A file is given by its path, by its name after its folder, or as @path.
folder=.
position=0
for argument; do
  file=${argument#@}
  if [ -d "$file" ]; then
    folder=$file
  else
    [ -f "$file" ] || file=$folder/$file
    case ${file##*/} in
      surefireargs*) cp "$file" "$fork/$position" ;;
      surefire*tmp)
        cp "$file" "$fork/$position"
        grep -a -v -E '^(tc\.[0-9]+|testSuiteXmlFiles[0-9]+)=' "$fork/$position" >"$file" || true
        # Given no class at all, Kotest would look for its tests and run them.
        if grep -aq '^providerConfiguration=.*JUnitPlatformProvider' "$file"; then
          echo 'forkTestSet=java.lang.Class|java.lang.Object' >>"$file"
        fi
        ;;
    esac
  fi
  position=$((position + 1))
done

# JDK 8 refuses the module system's options, and a fork without tests needs none of the project's.
if [ ! -e "${java%/bin/java}/lib/modules" ]; then
  case " $* " in *" -jar "*) while [ "$1" != -jar ]; do shift; done ;; esac
fi
exec "$java" "$@"
