--!strict
--!native
--!optimize 2
-- The shot and the strike for Luau, compiled to native code. Units and orders are packed in buffers.
-- Each function takes rows of numbers, and returns one function that runs a round and one that totals the damage.

type Rows = { { number } }
type Counter = () -> number

local function pack(rows: Rows): buffer
	local packed = buffer.create(#rows * #rows[1] * 8)
	for index, row in rows do
		for field, value in row do
			buffer.writef64(packed, ((index - 1) * #row + field - 1) * 8, value)
		end
	end
	return packed
end

local function damageCounter(units: buffer, size: number, pools: { number }): Counter
	local function left(): number
		local sum = 0
		for unit = 0, buffer.len(units) - size, size do
			for _, pool in pools do
				sum += buffer.readf64(units, unit + pool)
			end
		end
		return sum
	end
	local atFirst = left()
	return function(): number
		return atFirst - left()
	end
end

local function shot(unitRows: Rows, orderRows: Rows): (Counter, Counter)
	local AIM, DEFENSE, DAMAGE, HEALTH, ACTIONS, X, Y, TEAM, SIZE = 0, 8, 16, 24, 32, 40, 48, 56, 64
	local function round(units: buffer, shots: buffer): number
		local done = 0
		for order = 0, buffer.len(shots) - 32, 32 do
			local shooter, target = buffer.readf64(shots, order) * SIZE, buffer.readf64(shots, order + 8) * SIZE
			local health, actions = buffer.readf64(units, target + HEALTH), buffer.readf64(units, shooter + ACTIONS)
			local sameTeam = buffer.readf64(units, shooter + TEAM) == buffer.readf64(units, target + TEAM)
			if buffer.readf64(units, shooter + HEALTH) <= 0 or health <= 0 or sameTeam then
				continue
			end
			local dx = buffer.readf64(units, shooter + X) - buffer.readf64(units, target + X)
			local dy = buffer.readf64(units, shooter + Y) - buffer.readf64(units, target + Y)
			local distance = math.sqrt(dx * dx + dy * dy)
			if distance > 9 or buffer.readf64(shots, order + 16) <= 0 or actions < 1 then
				continue
			end
			buffer.writef64(units, shooter + ACTIONS, actions - 1)
			local skill = buffer.readf64(units, shooter + AIM) - buffer.readf64(units, target + DEFENSE)
			local hit = skill - 20 * buffer.readf64(shots, order + 24) - 4 * math.max(0, distance - 4)
			local roll, damage = math.floor(math.random() * 100), buffer.readf64(units, shooter + DAMAGE)
			if roll < hit then
				buffer.writef64(units, target + HEALTH, math.max(0, health - damage))
			elseif roll < hit + 10 then
				buffer.writef64(units, target + HEALTH, math.max(0, health - damage // 2))
			end
			done += 1
		end
		return done
	end
	local units, shots = pack(unitRows), pack(orderRows)
	return function(): number
		return round(units, shots)
	end, damageCounter(units, SIZE, { HEALTH })
end

local function strike(unitRows: Rows, orderRows: Rows): (Counter, Counter)
	local STRENGTH, EDGE, LUCK, PRECISION, CRIT_DAMAGE, DODGE, ARMOR = 0, 8, 16, 24, 32, 40, 48
	local SHIELD, HEALTH, STAMINA, X, Y, TEAM, SIZE = 56, 64, 72, 80, 88, 96, 104
	local function round(units: buffer, strikes: buffer): number
		local done = 0
		for order = 0, buffer.len(strikes) - 16, 16 do
			local actor, target = buffer.readf64(strikes, order) * SIZE, buffer.readf64(strikes, order + 8) * SIZE
			local health, stamina = buffer.readf64(units, target + HEALTH), buffer.readf64(units, actor + STAMINA)
			local sameTeam = buffer.readf64(units, actor + TEAM) == buffer.readf64(units, target + TEAM)
			local dx = buffer.readf64(units, actor + X) - buffer.readf64(units, target + X)
			local dy = buffer.readf64(units, actor + Y) - buffer.readf64(units, target + Y)
			if buffer.readf64(units, actor + HEALTH) <= 0 or health <= 0 or sameTeam then
				continue
			elseif dx * dx + dy * dy > 81 or stamina < 2 then
				continue
			end
			buffer.writef64(units, actor + STAMINA, stamina - 2)
			done += 1
			local dice = math.floor(math.random() * 6) + math.floor(math.random() * 6) + 2
			local amount = (dice + buffer.readf64(units, actor + STRENGTH)) * buffer.readf64(units, actor + EDGE)
			local roll = math.floor(math.random() * 100)
			if roll < buffer.readf64(units, actor + LUCK) * buffer.readf64(units, actor + PRECISION) then
				amount *= buffer.readf64(units, actor + CRIT_DAMAGE)
			elseif roll >= 90 - buffer.readf64(units, target + DODGE) then
				continue
			end
			amount = amount * 100 // (100 + buffer.readf64(units, target + ARMOR))
			local shield = buffer.readf64(units, target + SHIELD)
			local absorbed = math.min(amount, shield)
			buffer.writef64(units, target + SHIELD, shield - absorbed)
			buffer.writef64(units, target + HEALTH, math.max(0, health - (amount - absorbed)))
		end
		return done
	end
	local units, strikes = pack(unitRows), pack(orderRows)
	return function(): number
		return round(units, strikes)
	end, damageCounter(units, SIZE, { SHIELD, HEALTH })
end

return { shot = shot, strike = strike }
