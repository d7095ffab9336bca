#nullable enable
using System;
using System.Buffers;

namespace Ledger.Interop
{
    /// <summary>Lends a batch to native code.</summary>
    internal static unsafe class Batches
    {
        /// <summary>A function that takes a batch, and writes one result for each order.</summary>
        public delegate int Call<T>(Handle world, NativeBatch* batch, ulong argument, T* results) where T : unmanaged;

        public static void Run<T>(Call<T> call, Handle world, in Batch batch, ulong argument, Span<T> results)
            where T : unmanaged
        {
            int count = batch.Actors.Length;
            RequireEqualLengths(batch);
            if (!results.IsEmpty && results.Length < count)
            {
                throw new ArgumentException($"There are {count} orders and room for {results.Length}.", nameof(results));
            }
            long[] answers = ArrayPool<long>.Shared.Rent(checked(count * batch.Facts.Length));
            NativeFactColumn[] columns = ArrayPool<NativeFactColumn>.Shared.Rent(batch.Facts.Length);
            fixed (Unit* actors = batch.Actors, targets = batch.Targets)
            fixed (Point* points = batch.Points)
            fixed (long* firstAnswer = answers)
            fixed (NativeFactColumn* firstColumn = columns)
            fixed (T* firstResult = results)
            {
                long* next = firstAnswer;
                for (int index = 0; index < batch.Facts.Length; index++)
                {
                    columns[index] = new NativeFactColumn { Fact = batch.Facts[index].Fact.Bits, Answers = next };
                    foreach (decimal answer in batch.Facts[index].Answers.Span)
                    {
                        *next++ = Numbers.ToRaw(answer);
                    }
                }
                var native = new NativeBatch
                {
                    Size = (nuint)sizeof(NativeBatch),
                    Ability = batch.Ability.Bits,
                    Count = (nuint)count,
                    Actors = (ulong*)actors,
                    Targets = (ulong*)targets,
                    Points = points,
                    Facts = firstColumn,
                    FactCount = (nuint)batch.Facts.Length,
                };
                Native.Check(call(world, &native, argument, firstResult));
            }
            ArrayPool<long>.Shared.Return(answers);
            ArrayPool<NativeFactColumn>.Shared.Return(columns);
        }

        private static void RequireEqualLengths(in Batch batch)
        {
            int count = batch.Actors.Length;
            bool haveEqualLengths = (batch.Targets.IsEmpty || batch.Targets.Length == count)
                && (batch.Points.IsEmpty || batch.Points.Length == count);
            foreach (FactColumn column in batch.Facts)
            {
                haveEqualLengths &= column.Answers.Length == count;
            }
            if (!haveEqualLengths)
            {
                throw new ArgumentException("Each column of a batch needs one entry for each actor.", nameof(batch));
            }
        }
    }
}
