import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bodyrep.arm.config import ArmConfig, ArmSettings, ArmTouchSettings
from bodyrep.arm.urdf import read_limits
from bodyrep.errors import SettingError


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "arm.yaml"

    def read_text(text):
        path.write_bytes(text.encode())
        return ArmConfig.read(path)

    return read_text


@pytest.mark.parametrize(("name", "urdf"), [("ur5e", "ur5e"), ("so101", "so101_new_calib")])
def test_a_shipped_file_names_the_makers_joints_and_frame(root, shared, name, urdf):
    config, text = ArmConfig.read(root / f"config/arms/{name}.yaml"), shared(f"urdf/{urdf}.urdf").read_text()
    assert set(config.probing.joints) == read_limits(text).keys() - {"gripper"}
    assert f'<link name="{config.arm.frame}"' in text


def test_a_file_as_people_type_it_reads_as_a_clean_one(read):
    clean = read('joints: ["1", "2"]\ncamera_delay: 0.001\ntouch: {source: effort, threshold: 8.0}\n')
    assert (
        read("\ufeffjoints: 1, 2\r\ncamera_delay: 1e-3\r\ncamera:\r\ntouch:\r\n  source: effort\r\n  threshold: '8'")
        == clean
    )
    assert read("joints: [1, 2]\ncamera_delay: .001\ntouch: {source: effort, threshold: 8}\nprobing:\n") == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("camra: /a", "Did you mean 'camera'"),
        ("touch: {sorce: key}", "Did you mean 'source'"),
        ("probing: {max_sped: 1}", "Did you mean 'max_speed'"),
        ("touch:\nsource: wrench", "'source' belongs under 'touch'"),
        ("probing: {max_speed: 30}", "'max_speed' cannot be 30"),
        ("probing: {enabled: true}", "no setting 'enabled'"),
        ("touch: {source: gripper}", "needs the setting 'gripper_joint'"),
        ("touch: {source: key, topic: /button}", "reads no 'topic'"),
        ("touch: {topic: /ft}", "Say what /ft is"),
        ("", "There is nothing"),
        ("camera: /usb cam", "no ROS name"),
        ("joints: [a, a]", "names a twice"),
        ("layout: absent.csv", "Cannot read the layout"),
    ],
)
def test_a_mistake_is_named(read, text, cause):
    with pytest.raises(SettingError, match=cause):
        read(text)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.dates(),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(list(ArmTouchSettings.declarations())), inner, max_size=2)
    ),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from([*ArmSettings.declarations(), "touch", "probing"]), VALUES, max_size=2))
def test_any_file_is_read_or_refused_by_name(read, content):
    try:
        assert read(yaml.safe_dump(content)).probing.max_speed <= 1
    except SettingError as error:
        assert "arm.yaml" in str(error)
