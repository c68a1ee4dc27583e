/* Just enough of Unreal's shape for a compiler to check the manual's calls to Farfell. */
#include <stdint.h>

using int32 = int32_t;
using uint8 = uint8_t;

template <class T> struct TArray {
    T *items;
    void SetNumUninitialized(int32)
    {
    }
    void Add(const T &)
    {
    }
    T *GetData()
    {
        return items;
    }
    const T *begin() const
    {
        return items;
    }
    const T *end() const
    {
        return items;
    }
};
struct FVector3f {
    float X, Y, Z;
};
struct FVector2f {
    float X, Y;
};
struct FVector {
    explicit FVector(FVector3f);
    FVector(double x, double y, double z);
};
struct FVector2D {
    explicit FVector2D(FVector2f);
};
struct FColor {
    FColor(uint8 red, uint8 green, uint8 blue);
};
struct UProceduralMeshComponent {
    void CreateMeshSection(int32 section, const TArray<FVector> &vertices,
                           const TArray<int32> &triangles, const TArray<FVector> &normals,
                           const TArray<FVector2D> &uvs, const TArray<FColor> &colours,
                           const TArray<struct FProcMeshTangent> &tangents, bool collision);
    void SetRelativeLocation(FVector place);
};
