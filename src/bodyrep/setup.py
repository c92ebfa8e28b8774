"""The colcon build of the library. pip builds the same folder from the root pyproject.toml."""

from setuptools import find_packages, setup

setup(
    name="bodyrep",
    version="0.2.1",
    packages=find_packages(),
    package_data={
        "bodyrep": [
            *("py.typed", "report/*.html", "touch/layouts/*.csv"),
            *("simulation/files/*/*", "testbed/*.yaml", "experiments/*.json"),
        ]
    },
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/bodyrep"]),
        ("share/bodyrep", ["package.xml"]),
    ],
    entry_points={"console_scripts": ["bodyrep = bodyrep.cli:main"]},
)
