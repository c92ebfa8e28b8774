from setuptools import find_packages, setup

NODES = [
    *("saliency", "posture_som", "touch", "hebbian_integration", "inspector"),
    *("linguistic_mapping", "speech", "skin_contact_generator"),
    *("prober", "table_scene", "teacher", "yarp_bridge", "stand_in_icub", "arm_prober", "key_press"),
]

setup(
    name="bodyrep_nodes",
    version="0.2.1",
    packages=find_packages(),
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/bodyrep_nodes"]),
        ("share/bodyrep_nodes", ["package.xml", "plugin.xml"]),
    ],
    entry_points={
        "console_scripts": [
            f"{name} = bodyrep_nodes.executables:{name}"
            for name in [*NODES, "gz_bridge", "demo", "icub_demo", "inspect"]
        ]
    },
)
