"""An ensemble's checkpoints averaged into one network, which scores sentences ten times as fast."""

import shutil

from otherwords.files.model_folder import write_model
from otherwords.recipes.job import Job
from otherwords.recipes.stage import Input, Stage


class Average(Stage):
    model: Input

    outputs = ("model",)

    def run(self, job: Job) -> None:
        from otherwords.neural.folder import KIND, VERSION, open_folder
        from otherwords.neural.shape import Shape
        from otherwords.neural.weights import average, read_networks, write_networks

        ensemble = open_folder(self.model)
        manifest = ensemble.manifest
        weights = average([network.state_dict() for network in read_networks(ensemble)])
        with write_model(job.folder / "model", KIND, VERSION) as writer:
            writer.manifest.update(manifest)
            for name in manifest["files"].keys() - manifest["members"]:
                shutil.copyfile(ensemble.file(name), writer.file(name))
            shutil.rmtree(writer.path / "int8", ignore_errors=True)
            write_networks(writer, Shape(**manifest["shape"]), [weights])
