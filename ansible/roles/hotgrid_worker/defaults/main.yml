---
# meta/argument_specs.yml describes these, and the two that have no default.
hotgrid_worker_listen: 0.0.0.0:7411
hotgrid_worker_state: /var/lib/hotgrid
hotgrid_worker_job_home: /var/lib/hotgrid-job
hotgrid_worker_may_reboot: true
hotgrid_worker_perf_events: true

hotgrid_worker_packages: "{{ hotgrid_worker_usual_packages[hotgrid_worker_manager.stdout_lines | default(['apt-get']) | last] }}"
hotgrid_worker_tools: []
hotgrid_worker_micromamba: ""

hotgrid_worker_quiet: false
hotgrid_worker_quiet_timers: [apt-daily, apt-daily-upgrade, dpkg-db-backup, man-db]
hotgrid_worker_sysfs: /sys
