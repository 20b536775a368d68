"""Runs the chapters that config.yml lists. Results are staged under .serank, and published only
when all have succeeded, because Snakemake deletes the outputs of a job that fails."""

import sys

from serank.layout import PACKAGE
from serank.workflow.launch import open_study

study = open_study(config, workflow.is_main_process)
STAGED = ".serank/chapters/{name}"


localrules:
    publish,


rule publish:
    input:
        chapters=expand(STAGED, name=study.runnable),
        site=[PACKAGE / "report/pages.py", *(PACKAGE / "report/templates").iterdir()],
    output:
        ".serank/published",
    params:
        contents=lambda wildcards: study.contents(),
    threads: 1
    resources:
        mem_mb=1000,
    shell:
        "{sys.executable:q} -m serank.workflow.jobs publish {output:q} {params.contents:q} {input.chapters:q}"


rule chapter:
    input:
        sources=lambda wildcards: study.inputs(wildcards.name),
        summed_up=lambda wildcards: expand(STAGED, name=study.summed_up_by(wildcards.name)),
    output:
        directory(STAGED),
    params:
        order=lambda wildcards: study.order(wildcards.name),
    threads: lambda wildcards: study.jobs[wildcards.name].entry.threads
    resources:
        mem_mb=lambda wildcards: study.jobs[wildcards.name].entry.memory_mb,
    shell:
        "{sys.executable:q} -m serank.workflow.jobs chapter {output:q} {params.order:q} {input.summed_up:q}"


onstart:
    print(study.not_rerun(), end="\n" * bool(study.skipped), file=sys.stderr)
