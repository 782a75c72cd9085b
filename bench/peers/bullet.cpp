// The benchmark scenes in Bullet, whose soft bodies run on one thread.

#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <set>

#include "peer.hpp"

namespace {

void connect(const peer::Job& job, btSoftBody& cloth) {
  std::set<std::pair<int, int>> edges;
  for (const auto& triangle : job.triangles) {
    cloth.appendFace(triangle[0], triangle[1], triangle[2]);
    for (int i = 0; i < 3; ++i) edges.insert(std::minmax(triangle[i], triangle[(i + 1) % 3]));
  }
  for (const auto& [from, to] : edges) cloth.appendLink(from, to);
  cloth.randomizeConstraints();  // In the mesh's order, it diverges.
  cloth.m_cfg.piterations = job.effort;
  cloth.m_cfg.kDF = peer::friction;
  cloth.getCollisionShape()->setMargin(0.003F);
  if (job.hangs) return;
  cloth.m_cfg.collisions |= btSoftBody::fCollision::CL_SS | btSoftBody::fCollision::CL_SELF;
  cloth.generateClusters(job.side * 2);
}

void simulate(const peer::Job& job) {
  std::vector<btVector3> points;
  std::vector<btScalar> masses;
  for (std::size_t i = 0; i < job.points.size(); ++i) {
    points.emplace_back(job.points[i][0], job.points[i][1], job.points[i][2]);
    masses.push_back(job.inverse_masses[i] > 0 ? 1 / job.inverse_masses[i] : 0);
  }
  btSoftBodyRigidBodyCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broad_phase;
  btSequentialImpulseConstraintSolver solver;
  btSoftRigidDynamicsWorld world(&dispatcher, &broad_phase, &solver, &configuration);
  world.getWorldInfo().m_gravity = {0, -9.81F, 0};
  world.getWorldInfo().air_density = 0;

  btSphereShape ball(peer::sphere_radius);
  btStaticPlaneShape plane({0, 1, 0}, 0);
  btRigidBody sphere(0, nullptr, &ball);
  btRigidBody floor(0, nullptr, &plane);
  sphere.translate({0, peer::sphere_radius, 0});
  btSoftBody cloth(&world.getWorldInfo(), job.side * job.side, points.data(), masses.data());
  connect(job, cloth);
  world.addSoftBody(&cloth);
  if (!job.hangs) {
    world.addRigidBody(&sphere);
    world.addRigidBody(&floor);
  }
  peer::run(
      job,
      [&] {
        for (int step = 0; step < job.effort; ++step) {
          world.stepSimulation(peer::frame_time / job.effort, 0);
        }
      },
      [&](int vertex) {
        const btVector3& point = cloth.m_nodes[vertex].m_x;
        return peer::Point{point.x(), point.y(), point.z()};
      });
  world.removeSoftBody(&cloth);
  world.removeRigidBody(&sphere);
  world.removeRigidBody(&floor);
}

}  // namespace

int main(int argc, char** argv) { return peer::guarded(argc, argv, simulate); }
