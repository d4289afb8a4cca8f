---
hotgrid_worker_user: hotgrid
hotgrid_worker_job_user: hotgrid-job
hotgrid_worker_reboot_program: /usr/sbin/reboot
hotgrid_worker_cache: /var/cache/hotgrid
hotgrid_worker_tools_folder: /opt/hotgrid
hotgrid_worker_program: /usr/local/bin/hotgrid-worker
# It sorts after Debian's and Red Hat's own files, and the last one wins.
hotgrid_worker_sysctl_file: /etc/sysctl.d/99-zz-hotgrid.conf

hotgrid_worker_own_packages: [ca-certificates, git, gzip, python3, sudo, tar, unzip]
hotgrid_worker_usual_packages:
  apt-get: [default-jdk-headless, maven]
  dnf: [java-17-openjdk-devel, maven]

# For each kind of tool: its package in conda-forge, and the program that marks its home.
# conda-forge's Gradle and Maven would each bring a JDK, which a job never uses.
hotgrid_worker_kinds:
  jdk: {package: openjdk, program: javac, options: []}
  gradle: {package: gradle, program: gradle, options: [--no-deps]}
  maven: {package: maven, program: mvn, options: [--no-deps]}

# A tool's folder is named by a hash of its entry, so an edited entry is a new tool.
hotgrid_worker_tool_names: >-
  {{ hotgrid_worker_tools | map('to_json', sort_keys=true) | map('hash', 'md5') | list }}
