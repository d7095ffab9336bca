#nullable enable
using System;
using System.Linq;
using Ledger.Interop;

namespace Ledger
{
    /// <summary>A unit's use of an ability, to be carried out, checked, forecast or explained.</summary>
    public readonly struct Order
    {
        /// <summary>An order with no target.</summary>
        public Order(Unit actor, AbilityId ability) : this() => (Actor, Ability) = (actor, ability);

        private Order(in Order other) => this = other;

        /// <summary>A function that takes an order, and something more of the caller's.</summary>
        internal unsafe delegate TResult Call<TState, TResult>(NativeOrder* order, TState state);

        /// <summary>Who acts.</summary>
        public Unit Actor { get; }

        /// <summary>What it uses.</summary>
        public AbilityId Ability { get; }

        /// <summary>The unit that it is aimed at.</summary>
        public Unit? Target { get; private init; }

        /// <summary>Or else the point.</summary>
        public Point? Point { get; private init; }

        /// <summary>The thing whose ability it is. Without one, it is the first that isn't refused.</summary>
        public Unit? This { get; private init; }

        /// <summary>Its answers for <c>choose</c> lines.</summary>
        public ReadOnlyMemory<Answer> Answers { get; private init; }

        /// <summary>Whether it stops at a <c>choose</c> that it has no answer for.</summary>
        public bool IsAsking { get; private init; }

        internal ReadOnlyMemory<FactAnswer> Facts { get; private init; }

        /// <summary>Aims it at a unit.</summary>
        public Order At(Unit target) => new(this) { Target = target, Point = null };

        /// <summary>Aims it at a point.</summary>
        public Order At(Point point) => new(this) { Target = null, Point = point };

        /// <summary>
        /// Answers facts about its actor and its target, for it and its triggers. They win over the world's.
        /// </summary>
        public Order WithFacts(ReadOnlyMemory<FactAnswer> facts) => new(this) { Facts = facts };

        /// <inheritdoc cref="WithFacts(ReadOnlyMemory{FactAnswer})"/>
        public Order WithFacts(params FactAnswer[] facts) => WithFacts(new ReadOnlyMemory<FactAnswer>(facts));

        /// <summary>Names the thing whose ability it is, as <c>with this = …</c> does.</summary>
        public Order WithThis(Unit thing) => new(this) { This = thing };

        /// <summary>Each <c>choose</c> of the ability and of what it sets off takes the next answer of its name.</summary>
        public Order WithAnswers(ReadOnlyMemory<Answer> answers) => new(this) { Answers = answers };

        /// <inheritdoc cref="WithAnswers(ReadOnlyMemory{Answer})"/>
        public Order WithAnswers(params Answer[] answers) => WithAnswers(new ReadOnlyMemory<Answer>(answers));

        /// <summary>The same order, with one more answer.</summary>
        public Order Answering(Answer answer) => WithAnswers(Answers.ToArray().Append(answer).ToArray());

        /// <summary>
        /// Has it stop, with nothing changed, at the first <c>choose</c> that has no usable answer and more than one
        /// candidate. <see cref="World.Question"/> then tells of that.
        /// </summary>
        public Order Asking() => new(this) { IsAsking = true };

        /// <summary>Lends it to native code. With a static lambda, this makes no garbage.</summary>
        internal unsafe TResult Lend<TState, TResult>(TState state, Call<TState, TResult> call)
        {
            fixed (FactAnswer* facts = Facts.Span)
            fixed (Answer* answers = Answers.Span)
            {
                Point point = Point.GetValueOrDefault();
                var native = new NativeOrder
                {
                    Size = (nuint)sizeof(NativeOrder),
                    Actor = Actor.Bits,
                    Ability = Ability.Bits,
                    Target = Unit.BitsOrZero(Target),
                    Point = Point is null ? null : &point,
                    Facts = (NativeSetting*)facts,
                    FactCount = (nuint)Facts.Length,
                    Thing = Unit.BitsOrZero(This),
                    Answers = answers,
                    AnswerCount = (nuint)Answers.Length,
                    IsAsking = IsAsking ? 1u : 0u,
                };
                return call(&native, state);
            }
        }
    }

    /// <summary>An answer that comes with an order.</summary>
    public readonly struct FactAnswer
    {
        private readonly NativeSetting _setting;

        /// <summary>This answer to a fact.</summary>
        public FactAnswer(FactId fact, decimal answer) =>
            _setting = new NativeSetting { Id = fact.Bits, Value = Numbers.ToRaw(answer) };

        /// <summary>The fact.</summary>
        public FactId Fact => new(_setting.Id);

        /// <summary>Its answer.</summary>
        public decimal Answer => Numbers.ToDecimal(_setting.Value);
    }

    /// <summary>Many uses of one ability. Each column that is set has an entry for each actor.</summary>
    public readonly ref struct Batch
    {
        /// <summary>Orders with no targets.</summary>
        public Batch(AbilityId ability, ReadOnlySpan<Unit> actors) : this()
        {
            Ability = ability;
            Actors = actors;
        }

        /// <summary>What they use.</summary>
        public AbilityId Ability { get; }

        /// <summary>Who acts, in order.</summary>
        public ReadOnlySpan<Unit> Actors { get; }

        /// <summary>Units to aim at.</summary>
        public ReadOnlySpan<Unit> Targets { get; init; }

        /// <summary>Or else points to aim at.</summary>
        public ReadOnlySpan<Point> Points { get; init; }

        /// <summary>Answers that win over the world's.</summary>
        public ReadOnlySpan<FactColumn> Facts { get; init; }
    }

    /// <summary>One fact's answers for a batch: for each order, about its actor and its target.</summary>
    public readonly partial struct FactColumn : IEquatable<FactColumn>
    {
        /// <summary>The column of a fact.</summary>
        public FactColumn(FactId Fact, ReadOnlyMemory<decimal> Answers) => (this.Fact, this.Answers) = (Fact, Answers);

        /// <summary>The fact.</summary>
        public FactId Fact { get; init; }

        /// <summary>An answer for each order.</summary>
        public ReadOnlyMemory<decimal> Answers { get; init; }

        /// <summary>Gives what it was made with.</summary>
        public void Deconstruct(out FactId Fact, out ReadOnlyMemory<decimal> Answers) =>
            (Fact, Answers) = (this.Fact, this.Answers);
    }

    /// <summary>What came of an order: it was done, refused or cancelled, or has stopped to ask.</summary>
    public readonly partial struct Outcome : IEquatable<Outcome>
    {
        // Laid out as in C, which alone fills them.
#pragma warning disable CS0649
        private readonly Refusal _refusal;
        private readonly ulong _band;
        private readonly ulong _reason;
#pragma warning restore CS0649

        /// <summary>Whether the order was carried out.</summary>
        public bool IsDone => _refusal == Refusal.None;

        /// <summary>Whether it was refused, and so changed nothing.</summary>
        public bool IsRefused => !IsDone && !IsCancelled && !IsAsked;

        /// <summary>Whether it has stopped to ask, with nothing changed; see <see cref="World.Question"/>.</summary>
        public bool IsAsked => _refusal == Refusal.Asked;

        /// <summary>
        /// Whether a <c>before acted</c> block stopped it. Its costs, its cooldown and what those blocks did stand.
        /// </summary>
        public bool IsCancelled => _refusal == Refusal.Cancelled;

        /// <summary>Why it wasn't done, if it wasn't.</summary>
        public Refusal Refusal => _refusal;

        /// <summary>The first band that the ability entered. <see cref="World.LastBands"/> has them all.</summary>
        public BandId? Band => _band == 0 ? null : new BandId(_band);

        internal ulong Reason => _reason;
    }

    /// <summary>An ability that a unit has, aimed at one target.</summary>
    public readonly struct Choice
    {
        internal Choice(Unit actor, in NativeChoice native)
        {
            var order = new Order(actor, new AbilityId(native.Ability));
            (Order, Outcome) = (Unit.OrNull(native.Target) is { } target ? order.At(target) : order, native.Outcome);
        }

        /// <summary>The order, ready to give. For <c>target point</c>, a unit stands for its place.</summary>
        public Order Order { get; }

        /// <summary>Whether it would be refused, and why.</summary>
        public Outcome Outcome { get; }
    }
}
