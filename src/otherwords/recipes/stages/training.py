"""What the stages that train a translator share."""

from pathlib import Path
from typing import Any

from otherwords.files.model_folder import read_manifest
from otherwords.recipes.job import Job


def count_training_data(job: Job, model: Path) -> dict[str, Any]:
    """Returns the model's manifest."""
    manifest = read_manifest(model)
    n_read, n_dropped = manifest["data"]["read"], sum(manifest["data"]["dropped"].values())
    job.count({"read": n_read, "kept": n_read - n_dropped, "dropped": n_dropped})
    return manifest
