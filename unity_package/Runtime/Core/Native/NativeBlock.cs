using System;
using System.Runtime.InteropServices;

namespace Headwise
{
    /// <summary>The memory of one classifier or detector, followed by the model file that it reads in place.</summary>
    sealed class NativeBlock : SafeHandle
    {
        public readonly uint Size, FileSize;
        public readonly IntPtr File;

        public NativeBlock(uint size, byte[] file) : base(IntPtr.Zero, true)
        {
            Size = (size + 7) & ~7u;
            FileSize = (uint)(file?.Length ?? 0);
            SetHandle(Marshal.AllocHGlobal(new IntPtr((long)Size + FileSize)));
            if (file == null) return;
            File = handle + (int)Size;
            Marshal.Copy(file, 0, File, file.Length);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Keeps the memory alive across several calls. Throws once the block is disposed.</summary>
        public Lease Hold()
        {
            bool held = false;
            DangerousAddRef(ref held);
            return new Lease(this);
        }

        protected override bool ReleaseHandle()
        {
            Marshal.FreeHGlobal(handle);
            return true;
        }

        public readonly struct Lease : IDisposable
        {
            readonly NativeBlock block;

            public Lease(NativeBlock block) => this.block = block;

            public IntPtr Address => block.handle;

            public void Dispose() => block.DangerousRelease();
        }
    }
}
