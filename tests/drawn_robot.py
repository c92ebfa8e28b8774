"""The drawn arm as a robot on topics. It sends each frame once the last has been answered."""

from bodyrep_msgs import msg
from bodyrep_msgs.srv import Query
from sensor_msgs.msg import Image, JointState

from bodyrep.touch.contact import Contact
from bodyrep_nodes.support import conversions
from bodyrep_nodes.support.stamps import stamp_to_ros
from drawn_arm import DrawnArm

INTEGRATION = "hebbian_integration"


class Robot:
    def __init__(self, graph, arm=None, prefix=""):
        self.graph, self.arm = graph, arm or DrawnArm(seed=120, clutter=30)
        self._integration = prefix + INTEGRATION
        self.images = graph.node.create_publisher(Image, f"{prefix}image", 10)
        self.joints = graph.node.create_publisher(JointState, f"{prefix}joint_states", 10)
        self.contacts = graph.node.create_publisher(msg.Contact, f"{prefix}contact", 10)
        self.estimates = graph.record(msg.Estimate, f"{prefix}estimate")

    def touch(self, times):
        topics = self.images, self.joints, self.contacts
        self.graph.until(lambda: all(topic.get_subscription_count() for topic in topics))
        self.graph.until(lambda: "Nothing publishes" not in self.graph.health[self._integration].message)
        for stamp, rgb, joints, touched in self.arm.frames(times):
            header, answered = stamp_to_ros(stamp), len(self.estimates)
            self.contacts.publish(conversions.contact_to_ros(Contact.of_switch(stamp, "hand", bool(touched))))
            self.joints.publish(JointState(header=header, name=list(joints), position=list(joints.values())))
            self.images.publish(conversions.image_to_ros(header, rgb))
            self.graph.until(lambda answered=answered: len(self.estimates) > answered)

    def ask(self, joints):
        state = JointState(name=list(joints), position=list(joints.values()))
        return self.graph.call(Query, f"{self._integration}/query", joints=state)

    def field(self, joints):
        return conversions.field_from_ros(self.ask(joints).field)
