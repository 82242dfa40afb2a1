using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Headwise
{
    /// <summary>The memory of one classifier or detector, followed by the model file that it reads in place.</summary>
    sealed class NativeBlock : SafeHandle
    {
        const int Idle = 0, Held = 1, Disposed = 2;

        public readonly uint Size, FileSize;
        public readonly IntPtr File;

        int state;  // this takes one atomic operation a call, where SafeHandle's own count takes two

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

        /// <summary>Keeps the memory alive across several calls. One lease at a time may be held.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Lease Hold()
        {
            int found = Interlocked.CompareExchange(ref state, Held, Idle);
            if (found != Idle) Refuse(found);
            return new Lease(this);
        }

        static void Refuse(int found)
        {
            if (found == Disposed) throw new ObjectDisposedException("the classifier or detector");
            throw new HeadwiseException("a classifier or detector is at work in another thread; give each its own");
        }

        /// <summary>Waits for a call that another thread is making.</summary>
        protected override void Dispose(bool disposing)
        {
            while (disposing && Interlocked.CompareExchange(ref state, Disposed, Idle) == Held) Thread.Yield();
            base.Dispose(disposing);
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

            public void Dispose() => Volatile.Write(ref block.state, Idle);
        }
    }
}
