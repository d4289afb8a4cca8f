---
# Copy this file next to the tarball and the folder that `hotgrid certs` made.
hotgrid_workers:
  hosts:
    # A host has the NAME that it was given in `hotgrid certs certs --worker NAME=HOST`.
    lab1:
      ansible_host: lab1.example.org
    lab2:
      ansible_host: lab2.example.org
  vars:
    hotgrid_worker_tarball: "{{ inventory_dir }}/hotgrid-0.2.0-linux-x86_64.tar.gz"
    hotgrid_worker_certs: "{{ inventory_dir }}/certs"
    hotgrid_worker_quiet: true
    # The system's JDK and Maven come by default. These come on top.
    hotgrid_worker_micromamba: /usr/local/bin/micromamba
    hotgrid_worker_tools:
      - {kind: jdk, conda: "8"}
      - {kind: jdk, conda: "21"}
      - {kind: gradle, conda: "9"}
