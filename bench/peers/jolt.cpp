// The benchmark scenes in Jolt. Hang has long-range attachments and no bending, which is its
// cheapest way to keep the strain down.

// clang-format off: Jolt.h must come first.
#include <Jolt/Jolt.h>
// clang-format on

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include "peer.hpp"

namespace {

using Shared = JPH::SoftBodySharedSettings;

JPH::SoftBodyCreationSettings cloth_of(const peer::Job& job) {
  const JPH::Ref<Shared> shared = new Shared;
  for (std::size_t i = 0; i < job.points.size(); ++i) {
    const auto [x, y, z] = job.points[i];
    shared->mVertices.emplace_back(JPH::Float3(x, y, z), JPH::Float3(0, 0, 0),
                                   job.inverse_masses[i]);
  }
  for (const auto [a, b, c] : job.triangles) shared->AddFace(Shared::Face(a, b, c));
  constexpr float compliance = 1e-2F;
  const Shared::VertexAttributes attributes(
      compliance, compliance, job.hangs ? FLT_MAX : 10,
      job.hangs ? Shared::ELRAType::EuclideanDistance : Shared::ELRAType::None);
  shared->CreateConstraints(&attributes, 1,
                            job.hangs ? Shared::EBendType::None : Shared::EBendType::Distance);
  shared->Optimize();
  JPH::SoftBodyCreationSettings cloth(shared, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), 0);
  cloth.mNumIterations = job.effort;
  cloth.mLinearDamping = 0;
  cloth.mFriction = peer::friction;
  cloth.mVertexRadius = 0.002F;
  cloth.mAllowSleeping = false;
  cloth.mUpdatePosition = false;
  return cloth;
}

void add_obstacle(JPH::BodyInterface& bodies, const JPH::Shape* shape, float height) {
  JPH::BodyCreationSettings body(shape, JPH::RVec3(0, height, 0), JPH::Quat::sIdentity(),
                                 JPH::EMotionType::Static, 0);
  body.mFriction = peer::friction;
  bodies.CreateAndAddBody(body, JPH::EActivation::DontActivate);
}

void simulate(const peer::Job& job) {
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
  JPH::TempAllocatorImpl memory(64 << 20);
  JPH::JobSystemThreadPool pool(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, job.threads - 1);
  const JPH::BroadPhaseLayerInterfaceTable layers(1, 1);
  const JPH::ObjectVsBroadPhaseLayerFilter any_layer;
  const JPH::ObjectLayerPairFilter any_pair;
  JPH::PhysicsSystem system;
  system.Init(16, 0, 16, 16, layers, any_layer, any_pair);

  JPH::BodyInterface& bodies = system.GetBodyInterface();
  if (!job.hangs) {
    add_obstacle(bodies, new JPH::SphereShape(peer::sphere_radius), peer::sphere_radius);
    add_obstacle(bodies, new JPH::BoxShape(JPH::Vec3(4, 1, 4)), -1);
  }
  const JPH::Body* cloth = bodies.CreateSoftBody(cloth_of(job));
  bodies.AddBody(cloth->GetID(), JPH::EActivation::Activate);
  const auto* motion =
      static_cast<const JPH::SoftBodyMotionProperties*>(cloth->GetMotionProperties());
  peer::run(
      job, [&] { system.Update(peer::frame_time, 1, &memory, &pool); },
      [&](int vertex) {
        const JPH::RVec3 point =
            cloth->GetCenterOfMassTransform() * motion->GetVertex(vertex).mPosition;
        return peer::Point{point.GetX(), point.GetY(), point.GetZ()};
      });
}

}  // namespace

int main(int argc, char** argv) { return peer::guarded(argc, argv, simulate); }
