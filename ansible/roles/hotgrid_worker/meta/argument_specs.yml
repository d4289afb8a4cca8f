---
argument_specs:
  main:
    short_description: Turn a machine of Debian's or Red Hat's family into a hotgrid worker
    options:
      hotgrid_worker_tarball:
        description: The tarball that scripts/package made, on the control machine.
        type: path
        required: true
      hotgrid_worker_certs:
        description: The folder that `hotgrid certs` made, on the control machine.
        type: path
        required: true
      hotgrid_worker_listen:
        description: The daemon's HOST:PORT.
        type: str
      hotgrid_worker_state:
        description: The daemon's folder, for its queue and results.
        type: path
      hotgrid_worker_job_home:
        description: The job user's home, for builds and their caches.
        type: path
      hotgrid_worker_may_reboot:
        description: Whether the daemon may reboot the machine.
        type: bool
      hotgrid_worker_perf_events:
        description: Whether to permit the perf events that the default profiler wants.
        type: bool
      hotgrid_worker_packages:
        description: The system's packages for jobs.
        type: list
        elements: str
      hotgrid_worker_tools:
        description: JDKs and build tools that the system lacks.
        type: list
        elements: dict
        options:
          kind:
            description: What it is.
            type: str
            choices: [jdk, gradle, maven]
            required: true
          conda:
            description: Its version in conda-forge.
            type: str
          url:
            description: Its tar or zip archive, as the worker can fetch it.
            type: str
          checksum:
            description: That of the archive, as sha256:HEX.
            type: str
      hotgrid_worker_micromamba:
        description: A micromamba program on the control machine, to be copied to the worker.
        type: str
      hotgrid_worker_quiet:
        description: Whether to fix the processors' speed and to hold timers back.
        type: bool
      hotgrid_worker_quiet_timers:
        description: The timers to hold back, without `.timer`.
        type: list
        elements: str
      hotgrid_worker_sysfs:
        description: Where quieting finds sysfs.
        type: path
