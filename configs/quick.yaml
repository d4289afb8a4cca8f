# A first result in seconds, with nothing but a JDK: no Maven, no git and no network.
projects:
  visits:
    source: visits
    build: mkdir classes && javac -d classes visits/*.java
    command: java -cp classes visits.Main

repeats: 3
